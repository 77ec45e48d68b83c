// A write is one Parquet file, linked into hot/ under the current epoch. Writers take no lock: a compaction raises the
// epoch before it lists the files, and a writer that sees the epoch change links its file again under the new one.
import { linkSync, rmSync } from "node:fs";
import { join, sep } from "node:path";
import { sum } from "../statistics/summaries.ts";
import { flushLater, namesIn, readText, replaceFile, writeParts } from "../system/files.ts";
import type { Encoded } from "./encode.ts";
import { type Layout, padded, uniqueId } from "./layout.ts";
import { currentManifest } from "./manifest.ts";
import { parquetFile } from "./parquet/file.ts";
import { FACT_KINDS, type FactKind, TABLES } from "./tables.ts";

/** A Parquet file of facts that compaction has not taken yet. */
export interface HotFile {
  path: string;
  kind: FactKind;
  /** The sum of those of its `Encoded` pieces. */
  bytes: number;
  rules: string;
}

const NAME = new RegExp(String.raw`^(\d+)-\w+\.(\d+)\.(\w+)\.(${FACT_KINDS.join("|")})\.parquet$`);

export function hotFilesOf(layout: Layout, afterEpoch = 0): (HotFile & { epoch: number })[] {
  return namesIn(layout.hot).flatMap((name) => {
    const [, epoch, bytes, rules = "", kind] = NAME.exec(name) ?? [];
    return kind && Number(epoch) > afterEpoch
      ? [
          {
            path: `${layout.hot}${sep}${name}`,
            epoch: Number(epoch),
            bytes: Number(bytes),
            rules,
            kind: kind as FactKind,
          },
        ]
      : [];
  });
}

export function currentEpoch(layout: Layout): number {
  // The file may lag behind the manifest after a power cut, or in a copy taken during a compaction.
  return Math.max(Number(readText(layout.epoch)) || 0, (currentManifest(layout)?.watermark ?? 0) + 1);
}

/** Ends the current epoch, and gives it. Only the holder of the compaction lock may. */
export function closeEpoch(layout: Layout): number {
  const epoch = currentEpoch(layout);
  replaceFile(layout.epoch, `${epoch + 1}\n`);
  return epoch;
}

/** Writes pieces of one kind and one set of rules as a Parquet file in tmp/. The caller removes it. */
export function draftHotFile(layout: Layout, pieces: Encoded[]): HotFile {
  const path = layout.draft("parquet");
  const { kind, rules } = pieces[0] as Encoded;
  try {
    writeParts(path, parquetFile(TABLES[kind].columns, pieces));
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
  return { path, kind, bytes: sum(pieces.map(({ bytes }) => bytes)), rules };
}

/** Once this returns, the file's rows are in every reader's answers and survive a crash. */
export async function commitHotFile(layout: Layout, file: HotFile): Promise<void> {
  await flushLater(file.path);
  let linkedEpoch: number | undefined;
  for (let epoch = currentEpoch(layout); epoch !== linkedEpoch; epoch = currentEpoch(layout)) {
    linkSync(
      file.path,
      join(layout.hot, `${padded(epoch)}-${uniqueId()}.${file.bytes}.${file.rules}.${file.kind}.parquet`),
    );
    linkedEpoch = epoch;
  }
  await flushLater(layout.hot);
}
