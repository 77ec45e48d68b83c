import { utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ingest } from "../../src/intake/ingest.ts";
import { inferTraces } from "../../src/sources/span-yaml/infer-traces.ts";
import type { Workspace } from "../../src/store/workspace.ts";
import { span } from "../support/facts.ts";
import { scratch, scratchWorkspace, writeFiles } from "../support/scratch.ts";

const inferred = (id: string, parent?: string, at = 0) =>
  span(id, { parent, at, trace: parent ?? id, trace_is_inferred: true });

const FILES = {
  "root.yaml": "trace_id: T\nspan_id: root\nname: lead\nstatus: ok\n",
  "child.yaml": "span_id: child\nparent_span_id: root\nname: coder\nstatus: ok\n",
  "leaf.yaml": "span_id: leaf\nparent_span_id: child\nname: tester\nstatus: ok\n",
  "stub.yaml": "trace_id: unknown\nspan_id: child\noperation_name: unknown\nstatus: error\n",
};
const JOINED = ["T child coder", "T leaf tester", "T root lead"];

async function stored({ store }: Workspace) {
  const rows = await store.query<{ row: string }>(
    "select concat_ws(' ', trace_id, span_id, name) as row from spans order by 1",
  );
  return rows.map(({ row }) => row);
}

test("every span of a forest gets its root's trace, in any order", () => {
  const forest = fc
    .array(fc.nat(), { minLength: 1, maxLength: 30 })
    .map((draws) => draws.map((draw, place) => (draw % (place + 1)) - 1));
  fc.assert(
    fc.property(forest, fc.nat(), (parents, turn) => {
      const rootOf = (place: number): number => (parents[place] === -1 ? place : rootOf(parents[place] as number));
      const spans = parents.map((parent, place) => inferred(`${place}`, parent < 0 ? undefined : `${parent}`));
      spans.push(...spans.splice(0, turn % spans.length).reverse());
      for (const { span_id, trace_id } of inferTraces(spans, [])) expect(trace_id).toBe(`${rootOf(Number(span_id))}`);
    }),
    { seed: 7 },
  );
});

test("a chain 10,000 deep and a cycle each end in one trace", () => {
  const chain = Array.from({ length: 10_000 }, (_, place) => inferred(`${place}`, `${place + 1}`));
  const cycle = [inferred("a", "z"), inferred("z", "y"), inferred("y", "z")];
  expect(new Set(inferTraces([...chain, ...cycle], []).map(({ trace_id }) => trace_id))).toEqual(
    new Set(["10000", "y"]),
  );
});

test("of two parents with one id, the one that ran at the time counts", () => {
  const parents = [span("root", { trace: "early", at: 0 }), span("root", { trace: "late", at: 5000 })];
  expect(
    inferTraces([inferred("a", "root", 5005), inferred("a", "root", 5)], parents).map(({ trace_id }) => trace_id),
  ).toEqual(["late", "early"]);
});

test.each([
  ["leaf", "stub", "child", "root"],
  ["stub", "root", "leaf", "child"],
])("spans ingested one by one (%s, %s, %s, %s) end in one trace", { tags: "slow" }, async (...names) => {
  const workspace = scratchWorkspace(FILES);
  for (const name of names) await ingest(workspace, [`${name}.yaml`]);
  expect(await stored(workspace)).toEqual(JOINED);
  expect((await ingest(workspace, ["."])).spans).toMatchObject({ added: 0, updated: 0 });
});

test("racing ingests end in one trace", { tags: "slow" }, async () => {
  const cwd = scratch(FILES);
  await Promise.all(Object.keys(FILES).map((name) => ingest(scratchWorkspace({}, { cwd }), [name])));
  expect(await stored(scratchWorkspace({}, { cwd }))).toEqual(JOINED);
});

test("a span follows its parent to another trace and back", { tags: "slow" }, async () => {
  const workspace = scratchWorkspace({ "leaf.yaml": FILES["leaf.yaml"] });
  for (const [edit, parent] of ["one", "two", "one"].entries()) {
    writeFiles(workspace.project.root, { "child.yaml": FILES["child.yaml"].replace("root", parent) });
    utimesSync(join(workspace.project.root, "child.yaml"), 1000 + edit, 1000 + edit);
    await ingest(workspace, ["."], { onlyNew: true });
    expect(await stored(workspace)).toEqual([`${parent} child coder`, `${parent} leaf tester`]);
  }
});
