import fc from "fast-check";
import { expect, test } from "vitest";
import { recentTraces } from "../../src/analysis/recent-traces.ts";
import { arrange } from "../../src/analysis/tree/arrange.ts";
import { parentPlaces } from "../../src/analysis/tree/outline.ts";
import { type Tree, tree } from "../../src/analysis/tree/tree.ts";
import { treeMermaid } from "../../src/cli/render/mermaid.ts";
import { tracesText } from "../../src/cli/render/traces.ts";
import { treeText } from "../../src/cli/render/tree.ts";
import { Stage } from "../../src/model/span.ts";
import { agent, span, workspaceWith } from "../support/facts.ts";
import { scratchWorkspace } from "../support/scratch.ts";
import { TIERS, team } from "./team.ts";

const outline = ({ nodes }: Tree) => nodes.map(({ depth, span_id }) => `${depth} ${span_id}`);

test("a trace shows tiers, timing, errors and violations", async () => {
  const workspace = await workspaceWith(team(), { "spanloop.yaml": TIERS });
  expect(treeText(await tree(workspace, { id: "t1" }))).toMatchInlineSnapshot(`
    "Trace t1
    2026-03-01 00:00:00 UTC · 1.0 s · 8 spans · 4 agent calls · 2 failed spans · 1 violation

    request                           ✓    1.0 s  ━━━━━━━━━━━━━━━━━━━━
    └─ boss [strategic]               ✓    1.0 s  ━━━━━━━━━━━━━━━━━━━━  “Ship the fix”
       ├─ lead [tactical]             ✓   500 ms  ··━━━━━━━━━━········
       │  └─ dispatch                 ✓   450 ms  ··━━━━━━━━━·········
       │     └─ coder [operational]   ✓   400 ms  ··━━━━━━━━··········  1,200 in, 30 out
       │        ├─ small-model [llm]  ✓   100 ms  ···━━···············  1,200 in, 30 out
       │        └─ bash [tool]        ✗   200 ms  ·····━━━━···········  exit 1
       └─ coder [operational]         ✗   200 ms  ··············━━━━··  VIOLATION: strategic cannot spawn operational  gave up"
  `);
  expect(treeMermaid(await tree(workspace, { id: "t1", only: "agents" }))).toMatchInlineSnapshot(`
    "flowchart TD
      n0["boss<br>strategic, 1.0 s"]
      n1["lead<br>tactical, 500 ms"]
      n0 --> n1
      n2["coder<br>operational, 400 ms"]
      n1 --> n2
      n3["coder<br>operational, 200 ms, failure"]:::failure
      n0 ==>|violation| n3
      classDef failure stroke:#d33,stroke-width:2px"
  `);
});

test("a span id or an agent narrows the tree to the way up and all below", async () => {
  const workspace = await workspaceWith(team());
  expect(outline(await tree(workspace, { id: "short" }))).toEqual(["1 request", "2 boss", "3 shortcut"]);
  expect(outline(await tree(workspace, { id: "t1", agent: "lead", only: "agents" }))).toEqual([
    "1 boss",
    "2 lead",
    "3 coder",
  ]);
  const since = new Date("2026-03-01T00:00:00.500Z");
  expect(outline(await tree(workspace, { id: "t1", since }))).toEqual(["1 request", "2 boss", "3 shortcut"]);
});

test("an id may be a start in any letter case; a whole id wins, and doubt is an error", { tags: "slow" }, async () => {
  const hex = "4bf92f3577b34da6a3ce929d0e0e4736";
  const workspace = await workspaceWith([hex, "run-1", "run-10", "run-11"].map((trace) => span("same", { trace })));
  for (const id of [hex, "4BF9"]) expect((await tree(workspace, { id })).trace_id).toBe(hex);
  expect((await tree(workspace, { id: "run-1" })).trace_id).toBe("run-1");
  await expect(tree(workspace, { id: "run" })).rejects.toThrow("matches run-1, run-10, run-11");
  await expect(tree(workspace, { id: "same" })).rejects.toThrow("span same of trace run-1");
  await expect(tree(workspace, { id: "%'" })).rejects.toThrow("No trace or span id starts with");
});

test("children that arrive before their parents give the same tree", { tags: "slow" }, async () => {
  const workspace = scratchWorkspace();
  for (const part of [team().slice(4), team().slice(0, 4)]) await workspace.store.append({ spans: part.toReversed() });
  expect(await tree(workspace, { id: "t1" })).toEqual(await tree(await workspaceWith(team()), { id: "t1" }));
});

test("a gap is shown as a gap: no parent is invented, and the verdict is unknown", { tags: "slow" }, async () => {
  const workspace = await workspaceWith(
    team().filter(({ name }) => name !== "dispatch"),
    { "spanloop.yaml": TIERS },
  );
  const found = await tree(workspace, { id: "t1" });
  expect(found.nodes.find(({ span_id }) => span_id === "coder")).toMatchObject({
    depth: 1,
    gap: "missing_parent",
    verdict: "unknown",
  });
  expect(treeText(found)).toContain(
    "Warning: The trace is incomplete: the parent of 1 span has not arrived (dispatch).",
  );
  expect(tracesText(await recentTraces(workspace))).toContain("incomplete");
});

test("every span of a cycle is shown, with a warning", { tags: "slow" }, async () => {
  const workspace = await workspaceWith([
    span("below", { parent: "b" }),
    agent("a", { parent: "b", at: 1 }),
    agent("b", { parent: "a", at: 2 }),
    span("self", { parent: "self", at: 3 }),
  ]);
  const found = await tree(workspace, { id: "t1" });
  expect(outline(found)).toEqual(["1 b", "2 below", "2 a", "1 self"]);
  expect(found.warnings).toEqual(["Parent ids form 2 cycles, shown cut open at b, self."]);
  expect(tracesText(await recentTraces(workspace))).toContain("cycle");
});

test("a killed agent shows no duration and no outcome", async () => {
  const workspace = await workspaceWith([
    agent("a"),
    agent("killed", { parent: "a", end_ns: null, stage: Stage.pending }),
  ]);
  expect(treeText(await tree(workspace, { id: "t1" }))).toMatch(/killed \[agent\] +\? +- +▸/);
});

test("a name can neither drive the terminal nor break out of a diagram", async () => {
  const found = await tree(await workspaceWith([agent('x"]\nclick n0 "javascript:1"\u001b[2J<b>')]), { id: "t1" });
  expect(treeText(found)).not.toContain("\u001b");
  expect(treeMermaid(found).split("\n")[1]).toBe(
    '  n0["x#34;#93; click n0 #34;javascript#58;1#34;#60;b#62;<br>10 ms"]',
  );
});

test("a chain 10,000 deep inside a trace of 100,000 spans prints in linear space", { tags: "slow" }, async () => {
  const spans = Array.from({ length: 100_000 }, (_, n) =>
    span("step", { id: `s${n}`, parent: n === 0 ? undefined : `s${n < 10_000 ? n - 1 : 0}`, at: n }),
  );
  const found = await tree(await workspaceWith(spans), { id: "t1" });
  expect(JSON.parse(JSON.stringify(found)).nodes[9999]).toMatchObject({ span_id: "s9999", depth: 10_000 });
  const text = treeText(found);
  expect(text).toContain("(10000) step");
  expect(text.split("\n")).toHaveLength(100_003);
  expect(text.length).toBeLessThan(100_000 * 150);
});

test("whatever the parent ids, each span appears once and under its own parent", () => {
  const parents = fc.array(fc.option(fc.nat(30)), { maxLength: 25 });
  fc.assert(
    fc.property(parents, (ids) => {
      const spans = ids.map((parent, n) => ({ span_id: `${n}`, parent_span_id: parent === null ? null : `${parent}` }));
      const nodes = arrange(spans);
      expect(nodes.map(({ span_id }) => span_id).sort()).toEqual(spans.map(({ span_id }) => span_id).sort());
      for (const [place, parent] of parentPlaces(nodes).entries()) {
        const node = nodes[place];
        expect(nodes[parent]?.span_id ?? null).toBe(node?.gap ? null : node?.parent_span_id);
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});
