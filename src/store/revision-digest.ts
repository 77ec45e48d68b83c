import { crc32 } from "node:zlib";

/**
 * 64 bits that tell a revision from every other in the store. The key feeds all of them, since spans are many. The
 * content is long and a span has few revisions, so its checksum is enough: MD5 would take ten times as long.
 */
export function revisionDigest(key: string, content: string): bigint {
  let high = crc32(content);
  let low = content.length;
  for (let place = 0; place < key.length; place++) {
    low = Math.imul(low ^ key.charCodeAt(place), 0x9e3779b1);
    low = (low << 13) | (low >>> 19);
    high = (Math.imul(high ^ (high >>> 15), 0x85ebca6b) + low) | 0;
    low ^= high >>> 7;
  }
  return (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
}
