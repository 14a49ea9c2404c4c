/** Text as people save it. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}
