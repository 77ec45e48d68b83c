import { viewOf } from "./parquet/byte-writer.ts";
import type { Page } from "./parquet/pages.ts";

/**
 * For each row of these pages, 64 bits that tell it from every other row in the store. It reads the encoded values,
 * and is no cryptographic hash: MD5 would cost as much as all the rest of a write.
 */
export function revisionDigests(pages: Page[], seeds: number[]): bigint[] {
  const columns = pages.map(({ body, bounds }) => ({ view: viewOf(body), bounds }));
  const halves = new DataView(new ArrayBuffer(8));
  return seeds.map((seed, row) => {
    let [high, low] = [seed, 0];
    for (const { view, bounds } of columns) {
      const end = bounds[row + 1] as number;
      let place = bounds[row] as number;
      // A null has no bytes, and any other value has four or more. The last four may overlap those before.
      const isNull = place === end;
      do {
        low = Math.imul(low ^ (isNull ? -1 : view.getInt32(Math.min(place, end - 4), true)), 0x9e3779b1);
        low = (low << 13) | (low >>> 19);
        high = (Math.imul(high ^ (high >>> 15), 0x85ebca6b) + low) | 0;
        low ^= high >>> 7;
        place += 4;
      } while (place < end);
    }
    halves.setInt32(0, high);
    halves.setInt32(4, low);
    return halves.getBigUint64(0);
  });
}
