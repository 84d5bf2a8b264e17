// A link holds a whole shader, compressed, in its fragment, which browsers send to no server.

const PREFIX = "#code=";

/** The most bytes that a link's text may have, since a short link can unpack to gigabytes. */
const MOST_BYTES = 1 << 20;

const TOO_LARGE = "A link can hold at most 1 MiB of code.";

export async function fragmentOf(text: string): Promise<string> {
  const plain = new Blob([text]);
  if (plain.size > MOST_BYTES) throw new Error(TOO_LARGE);
  const packed = new Response(plain.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The text in a link's fragment, if it has one. */
export async function textOf(fragment: string): Promise<string | undefined> {
  if (!fragment.startsWith(PREFIX)) return undefined;
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))]).stream();
    return await new Response(
      packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  } catch {
    throw new Error(size > MOST_BYTES ? TOO_LARGE : "This link is damaged. Was all of it copied?");
  }
}
