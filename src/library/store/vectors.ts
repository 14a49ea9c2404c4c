/** A vector is kept as one signed byte a dimension, scaled to its largest value. */
export function quantise(vector: Float32Array): Int8Array {
  const scale = 127 / (vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1);
  return Int8Array.from(vector, (value) => Math.round(value * scale));
}

/** `query` has unit length. */
export function cosine(query: Float32Array, stored: Int8Array): number {
  let product = 0;
  let squares = 0;
  for (let index = 0; index < stored.length; index++) {
    const value = stored[index] ?? 0;
    product += value * (query[index] ?? 0);
    squares += value * value;
  }
  return product / (Math.sqrt(squares) || 1);
}

/** One bit a dimension: its sign. Vectors that differ in few signs are close. */
export function signsOf(vector: Float32Array | Int8Array): Uint32Array {
  const signs = new Uint32Array(Math.ceil(vector.length / 32));
  for (let index = 0; index < vector.length; index++) {
    if ((vector[index] ?? 0) > 0) signs[index >>> 5] = (signs[index >>> 5] ?? 0) | (1 << index);
  }
  return signs;
}
