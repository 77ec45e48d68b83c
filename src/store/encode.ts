import type { Project } from "../config/project.ts";
import type { Facts } from "../model/facts.ts";
import { digestOf } from "../model/ids.ts";
import { gradeInRecord } from "../model/score.ts";
import { spanLabeller } from "../sources/dialects/label-span.ts";
import { DIALECTS_VERSION } from "../sources/dialects-version.ts";
import type { Batch } from "./parquet/file.ts";
import { bytesOf, type Page } from "./parquet/pages.ts";
import { runPages, scorePages, spanPages } from "./rows.ts";
import { sqlVersion } from "./sql-models.ts";
import type { FactKind } from "./tables.ts";

/** Labelled facts as pages of Parquet. They wait for the disk in this form, which costs the garbage collector nothing. */
export interface Encoded extends Batch {
  kind: FactKind;
  rules: string;
  /** A measure of the work and the memory that its rows take. */
  bytes: number;
}

const ROWS_PER_PIECE = 512;
/** A row takes this much in compaction, however little it holds. */
const ROW_OVERHEAD = 400;

/** Everything that decides a span's labels and what is derived from them. */
export function rulesOf({ settings }: Project): string {
  return digestOf([DIALECTS_VERSION, sqlVersion("steps"), settings.roles], 8);
}

export function encode({ spans = [], runs = [], scores = [] }: Facts, project: Project, now: Date): Encoded[] {
  const rules = rulesOf(project);
  const label = spanLabeller(project.settings.roles);
  const piecesOf = <Fact>(kind: FactKind, facts: Fact[], pagesOf: (some: Fact[], first: number) => Page[]): Encoded[] =>
    Array.from({ length: Math.ceil(facts.length / ROWS_PER_PIECE) }, (_, piece) => {
      const first = piece * ROWS_PER_PIECE;
      const some = facts.slice(first, first + ROWS_PER_PIECE);
      const pages = pagesOf(some, first);
      const bytes = bytesOf(pages) + ROW_OVERHEAD * some.length;
      return { kind, rules, bytes, rows: some.length, pages };
    });
  const grades = runs.map((run) => gradeInRecord(run, now));
  const records = runs.filter((_, place) => !grades[place]);
  return [
    ...piecesOf("spans", spans, (some) => spanPages(some, label)),
    ...piecesOf("runs", records, (some, first) => runPages(some, now, first)),
    ...piecesOf("scores", [...scores, ...grades.filter((grade) => grade !== null)], scorePages),
  ];
}
