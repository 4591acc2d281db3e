// The engine and the models, as web/page.cpp packs them.

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    bytes[i] = text.charCodeAt(i);
  }
  return bytes;
}

export async function unpack(base64: string): Promise<Uint8Array> {
  const inflated = new Response(fromBase64(base64)).body?.pipeThrough(
    new DecompressionStream("deflate"),
  );
  return new Uint8Array(await new Response(inflated).arrayBuffer());
}

/** Puts the four bytes of each float together again. */
export function joinPlanes(planes: Uint8Array, file: Uint8Array): void {
  const floats = planes.length / 4;
  for (let plane = 0; plane < 4; plane++) {
    for (let i = 0; i < floats; i++) {
      file[4 * i + plane] = planes[plane * floats + i] ?? 0;
    }
  }
}
