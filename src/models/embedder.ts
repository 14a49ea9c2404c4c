/** Turns text into unit-length vectors. */
export interface Embedder {
  /** Names the model and its weights. Vectors with different ids are never compared. */
  readonly id: string;
  /** The text never leaves this machine. */
  readonly local: boolean;
  embed(texts: readonly string[], kind: 'query' | 'passage'): Promise<Float32Array[]>;
  close(): Promise<void>;
}
