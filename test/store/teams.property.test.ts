// @module-tag slow
// Random teams play out a run, and each writes its spans as one kind of framework does. The views must tell the run.
import { expect, test } from "vitest";
import { seededRandom, shuffled } from "../../src/statistics/random.ts";
import { agent, llm, span, tool } from "../support/facts.ts";
import { scratchWorkspace } from "../support/scratch.ts";

const NAMES = ["triage", "billing", "refunds", "legal", "writer"];

function play(random, trace, style: "siblings" | "graph") {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const [spans, calls] = [[], []];
  let [now, count] = [0, 0];
  /** Writes a span around whatever `inside` does. */
  const timed = (make, name, parent, inside = (_id) => {}, fields = {}) => {
    const [id, at] = [`s${count++}`, now];
    now += 10;
    inside(id);
    now += 10;
    spans.push(make(name, { id, trace, parent, at, ms: now - at, ...fields }));
    return id;
  };
  const turnOf = (name, parent, inside) => {
    if (style === "siblings") return timed(agent, name, parent, inside);
    const attributes = { "langsmith.metadata.langgraph_node": name };
    return timed(span, name, parent, (node) => timed(span, name, node, inside, { attributes }), { attributes });
  };

  /** Agents pass control among themselves until one ends the conversation. Gives the outcome of that one. */
  function converse(above, caller, depth) {
    let chain = [];
    let next = pick(NAMES);
    while (next) {
      const resumed = chain.findIndex((call) => call.agent === next);
      const sender = chain.at(-1);
      const call = chain[resumed] ?? {
        agent: next,
        parent_agent: (sender ?? caller)?.agent ?? null,
        edge: sender ? "handoff" : caller ? "spawn" : null,
        depth: ((sender ?? caller)?.depth ?? 0) + 1,
        outcome: "success",
        input_tokens: 0,
      };
      chain = resumed < 0 ? [...chain, call] : chain.slice(0, resumed + 1);
      const ask = (id, status = "unset") => {
        call.input_tokens += 7;
        timed(llm, "m", id, undefined, { status, attributes: { "gen_ai.usage.input_tokens": 7 } });
      };
      const first = turnOf(next, above, (id) => {
        ask(id);
        if (depth < 2 && random() < 0.3) timed(tool, "consult", id, (inTool) => converse(inTool, call, depth + 1));
        next = random() < 0.65 ? pick(NAMES.filter((name) => name !== call.agent)) : undefined;
        call.outcome = !next && random() < 0.3 ? "failure" : "success";
        ask(id, call.outcome === "failure" ? "error" : "unset");
        // A supervisor gets control back with no span to say so.
        const isSilent = chain.at(-2)?.agent === next && random() < 0.5;
        if (next && !isSilent) timed(tool, `transfer_to_${next}`, id);
      });
      if (resumed < 0) calls.push(Object.assign(call, { trace_id: trace, span_id: first }));
    }
    return chain.at(-1).outcome;
  }

  let outcome: string;
  timed(span, "request", undefined, (root) => {
    outcome = converse(root, null, 0);
  });
  return { spans, calls, run: { trace_id: trace, outcome } };
}

const byIds = (rows) => rows.toSorted((a, b) => (`${a.trace_id} ${a.span_id}` < `${b.trace_id} ${b.span_id}` ? -1 : 1));

test.each([1, 2, 3])(
  "handoffs, returns and failures of the teams of seed %i are told as they happened",
  async (seed) => {
    const random = seededRandom(seed);
    const plays = Array.from({ length: 40 }, (_, n) => play(random, `t${n}`, n % 2 ? "graph" : "siblings"));
    const spans = shuffled(
      plays.flatMap(({ spans }) => spans),
      random,
    );
    const { store } = scratchWorkspace();
    await store.append({ spans: spans.splice(0, spans.length / 2) });
    await store.compact();
    await store.append({ spans });

    for (const settle of [async () => {}, () => store.compact()]) {
      await settle();
      const read = async (sql) => byIds(await store.read((session) => session.query(sql)));
      expect(
        await read(
          "select trace_id, span_id, agent, parent_agent, edge, depth, outcome, input_tokens from agent_calls",
        ),
      ).toEqual(byIds(plays.flatMap(({ calls }) => calls)));
      expect(await read("select trace_id, outcome from runs")).toEqual(byIds(plays.map(({ run }) => run)));
      expect(await read("from internal.untied_calls")).toEqual([]);
    }
  },
);
