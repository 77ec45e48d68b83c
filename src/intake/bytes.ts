// The steps between a file and its content: look ahead, and unzip.
import { createGunzip } from "node:zlib";
import { messageOf } from "../model/errors.ts";
import { isZstd, unzstd } from "../sources/zstd.ts";

export type Bytes = AsyncIterable<Uint8Array>;

export interface Peeked {
  head: Buffer;
  /** All the bytes, those of the head too. */
  bytes: Bytes;
}

export const HEAD_BYTES = 64 * 1024;
/** Zipped input is fed in small parts, because one part may inflate a thousandfold. */
const ZIPPED_PART_BYTES = 16 * 1024;

/** The head and the bytes of a stream, inflated if it is gzip or zstd. */
export async function unzipped(stream: Bytes): Promise<Peeked & { wasZipped: boolean }> {
  const raw = await peek(stream);
  const unzip = raw.head[0] === 0x1f && raw.head[1] === 0x8b ? gunzip : isZstd(raw.head) ? unzstd : null;
  return { ...(unzip ? await peek(unzip(raw.bytes)) : raw), wasZipped: unzip !== null };
}

/** A fault met while looking ahead is kept until the bytes before it have been read. */
async function peek(stream: Bytes): Promise<Peeked> {
  const rest = stream[Symbol.asyncIterator]();
  const seen: Uint8Array[] = [];
  let size = 0;
  let fault: unknown;
  try {
    while (size < HEAD_BYTES) {
      const { done, value } = await rest.next();
      if (done) break;
      seen.push(value);
      size += value.length;
    }
  } catch (error) {
    if (size === 0) throw error;
    fault = error;
  }
  async function* replay(): Bytes {
    yield* seen.splice(0);
    if (fault) throw fault;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { head: Buffer.concat(seen, Math.min(size, HEAD_BYTES)), bytes: replay() };
}

/** Driven by hand: a pipeline that meets a truncated file drops what it had already inflated. */
async function* gunzip(zipped: Bytes): Bytes {
  const inflated: Uint8Array[] = [];
  const stream = createGunzip({ chunkSize: HEAD_BYTES }).on("data", (chunk: Buffer) => inflated.push(chunk));
  let fault: unknown;
  let resume = (): void => {};
  const ended = new Promise((resolve) => stream.on("close", resolve));
  stream.on("error", (error) => {
    fault = error;
    resume();
  });
  try {
    for await (const chunk of zipped) {
      for (let start = 0; start < chunk.length && !stream.destroyed; start += ZIPPED_PART_BYTES) {
        await new Promise<void>((resolve) => {
          resume = resolve;
          stream.write(chunk.subarray(start, start + ZIPPED_PART_BYTES), () => resolve());
        });
        yield* inflated.splice(0);
      }
    }
    stream.end();
    await ended;
    yield* inflated;
    if (fault) throw new Error(`its gzip data is damaged (${messageOf(fault)})`);
  } finally {
    stream.destroy();
  }
}
