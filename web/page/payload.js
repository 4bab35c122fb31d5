// The bytes that `src/replay/page/html.rs` puts into the page.

/**
 * Null if the page has no such element. Its text is let go.
 * @param {"module" | "contents"} id
 * @returns {Uint8Array<ArrayBuffer> | null}
 */
export function takePayload(id) {
  const holder = document.getElementById(id);
  if (!holder) return null;
  holder.remove();
  let text;
  try {
    text = atob(holder.textContent);
  } catch (cause) {
    throw new Error("The page is damaged.", { cause });
  }
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** The module's code. */
export async function takeModule() {
  const packed = new Blob([takePayload("module") ?? ""]).stream();
  const unpacked = new Response(packed.pipeThrough(new DecompressionStream("gzip")));
  return unpacked.arrayBuffer().catch((cause) => {
    throw new Error("The page is damaged.", { cause });
  });
}
