// @module-tag slow
import { expect, test } from "vitest";
import { Stage } from "../../src/model/span.ts";
import { seededRandom, shuffled } from "../../src/statistics/random.ts";
import { agent, llm, span, tool } from "../support/facts.ts";
import { scratchWorkspace, writeFiles } from "../support/scratch.ts";
import { expectedViews, VIEW_QUERIES } from "./oracle.ts";

/** Traces with gaps, cycles, shared span ids, repeated usage, and up to three revisions of a span. */
function randomForest(random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  let at = 0;
  return Array.from({ length: 30 }).flatMap((_, number) => {
    const size = 1 + Math.floor(random() * 25);
    const session = random() < 0.4 ? { "session.id": pick(["s1", "s2"]) } : {};
    return Array.from({ length: size }).flatMap((_, place) => {
      const [make, names] = pick([
        [agent, ["lead", "planner", "coder", "stranger"]],
        [tool, ["read", "edit"]],
        [llm, ["m"]],
        [span, ["http"]],
      ]);
      const earlier = `s${Math.floor(random() * random() * place)}`;
      const parent =
        random() < 0.9
          ? place > 0
            ? earlier
            : undefined
          : pick([undefined, "lost", `s${Math.floor(random() * size)}`]);
      const attributes = {
        ...session,
        ...(random() < 0.4 && { "gen_ai.usage.input_tokens": 1 + Math.floor(random() * 99) }),
      };
      // How a call with no status ends depends on its steps, which teams.property.test.ts covers.
      const status = pick(make === agent || make === tool ? ["ok", "ok", "error"] : ["ok", "unset", "error"]);
      const first = make(pick(names), {
        id: `s${place}`,
        trace: `t${number}`,
        parent,
        at: at++,
        ms: Math.floor(random() * 900),
        status,
        attributes,
      });
      const pending = { ...first, stage: Stage.pending, end_ns: null, status: "unset" };
      const moved = {
        ...first,
        end_ns: first.end_ns + 5_000_000n,
        status: "error",
        parent_span_id: place > 0 ? "s0" : null,
      };
      return pick([[first], [first], [first, first], [pending], [pending, first], [first, moved, pending]]);
    });
  });
}

const byKey = (rows) => rows.toSorted((a, b) => (a.key < b.key ? -1 : 1));
const settingsFor = (tiers) => ({
  "spanloop.yaml": JSON.stringify({
    agents: Object.fromEntries(Object.entries(tiers).map(([name, tier]) => [name, { tier }])),
  }),
});

/** `read` never compacts, so spans that are still hot are derived in the views. */
async function expectOracle(store, sent, tiers) {
  const expected = expectedViews(sent, tiers);
  for (const [view, sql] of Object.entries(VIEW_QUERIES))
    expect(byKey(await store.read((session) => session.query(sql))), view).toEqual(byKey(expected[view]));
}

const SEEDS = Array.from({ length: Number(process.env.SPANLOOP_TEST_SEEDS ?? 3) }, (_, seed) => seed + 1);

test.each(SEEDS)(
  "any order, batching, resending and compaction of forest %i gives the oracle's views",
  async (seed) => {
    const random = seededRandom(seed);
    const tiers = { lead: "strategic", planner: "tactical", coder: "operational" };
    const workspace = scratchWorkspace(settingsFor(tiers));
    const { store } = workspace;
    const waiting = shuffled(randomForest(random), random);
    const sent = [];
    // The first seed compacts after every batch, which makes enough files for a merge.
    const batches = seed === 1 ? 10 : 2 + Math.floor(random() * 5);
    for (let left = batches; left > 0; left--) {
      const batch = [...waiting.splice(0, Math.ceil(waiting.length / left)), ...shuffled(sent, random).slice(0, 20)];
      sent.push(...batch);
      await store[random() < 0.5 ? "append" : "add"]({ spans: batch });
      if (left <= 2) await expectOracle(store, sent, tiers);
      if (seed === 1 || random() < 0.6) await store.compact();
    }
    await store.compact();

    const changed = { ...tiers, planner: "strategic", stranger: "tactical" };
    writeFiles(workspace.project.root, settingsFor(changed));
    workspace.reload();
    await expectOracle(store, sent, changed);
    const times = await store.query("select distinct start_time from tool_calls order by 1");
    const [since, until] = [0.2, 0.8].map(
      (share) => `'${times[Math.floor(times.length * share)].start_time}'::timestamp`,
    );
    const fromScratch = await store.query(`
      with chosen as (from internal.sequence_steps where start_time >= ${since} and start_time < ${until}),
        counted as (from internal.grams_of('chosen'))
      from internal.sequences_of('counted') order by all`);
    expect(fromScratch.length).toBeGreaterThan(0);
    expect(await store.query(`from sequences_between(${since}, ${until}) order by all`)).toEqual(fromScratch);
  },
);

test("a chain 10,000 deep and a trace of 100,000 spans are whole before and after compaction", async () => {
  const { store } = scratchWorkspace();
  const chain = Array.from({ length: 10_000 }, (_, n) =>
    agent("link", { trace: "deep", id: `${n}`, parent: n ? `${n - 1}` : undefined }),
  );
  await store.append({ spans: chain.toReversed() });
  expect(await store.query("select max(depth) as depth from agent_calls")).toEqual([{ depth: 10_000 }]);

  const wide = Array.from({ length: 99_999 }, (_, n) =>
    tool(`t${n % 2}`, { trace: "wide", id: `${n}`, parent: "boss", at: n }),
  );
  await store.append({ spans: [...wide, agent("boss", { trace: "wide" })] });
  await store.compact();
  expect(await store.query("select trace_id, spans, max_depth, tool_calls from traces order by 1")).toEqual([
    { trace_id: "deep", spans: 10_000, max_depth: 10_000, tool_calls: 0 },
    { trace_id: "wide", spans: 100_000, max_depth: 2, tool_calls: 99_999 },
  ]);
  expect(await store.query("select occurrences from sequences where steps = ['t0', 't1']")).toEqual([
    { occurrences: 49_999 },
  ]);
});
