// All that the dashboard can ask. `serve` answers at GET /api/<name>, and `report --html` puts the answers in its file.
import { basename } from "node:path";
import * as z from "zod";
import { listProposals } from "../action/proposals/list.ts";
import { showProposal } from "../action/proposals/preview.ts";
import { listCalls } from "../analysis/calls.ts";
import { judgedSpawns } from "../analysis/check/spawns.ts";
import { hasFacts } from "../analysis/has-facts.ts";
import { ORDERS } from "../analysis/order.ts";
import { recentTraces } from "../analysis/recent-traces.ts";
import { GROUPINGS, stats } from "../analysis/stats.ts";
import { timeline } from "../analysis/timeline.ts";
import { spanDetails } from "../analysis/tree/span-details.ts";
import { tree } from "../analysis/tree/tree.ts";
import { policyInForce } from "../journal/policy.ts";
import { failureModes } from "../learning/failures/modes.ts";
import { listLessons } from "../learning/lessons/list.ts";
import { listRuns } from "../learning/list-runs.ts";
import { trials, withTrials } from "../learning/trials/effects.ts";
import { digestOf } from "../model/ids.ts";
import { LESSON_STATUSES } from "../model/lesson.ts";
import { parsePointInTime } from "../model/point-in-time.ts";
import { RUN_OUTCOMES } from "../model/run.ts";
import { CALL_OUTCOMES } from "../model/span.ts";
import { tiersOf } from "../model/spawn-rule.ts";
import { driftHistory } from "../oversight/meta/batches.ts";
import { waitingForReview } from "../oversight/review/waiting.ts";
import { why } from "../oversight/why/why.ts";
import type { Workspace } from "../store/workspace.ts";
import { packageVersion } from "../system/package.ts";
import { endpoint } from "./endpoint.ts";
import { remembered } from "./remembered.ts";

type Time = z.ZodOptional<z.ZodType<Date, string>>;

const nothing = z.strictObject({});
const text = z.string().optional();
const listing = { order: z.enum(ORDERS).optional(), limit: z.coerce.number().int().min(1).max(1000).default(100) };

/** These parameters, with `since` and `until`. */
function timed<Shape extends z.ZodRawShape>(
  shape: Shape,
): (workspace: Workspace) => z.ZodObject<Shape & { since: Time; until: Time }, z.core.$strict> {
  return ({ clock }) => {
    const time: Time = z
      .string()
      .transform((given) => parsePointInTime(given, clock()))
      .pipe(z.date("Give a time such as 2026-03-31, or an age such as 24h"))
      .optional();
    return z.strictObject({ ...shape, since: time, until: time }) as never;
  };
}

const isEmpty = remembered(async (workspace) => !(await hasFacts(workspace)));

const overviewOfStore = remembered(
  endpoint(timed({}), async (workspace, window) => {
    const [figures, failure_modes, { pairs }] = await Promise.all([
      timeline(workspace, window),
      failureModes(workspace, window),
      judgedSpawns(workspace.store, { ...window, verdict: "violation" }),
    ]);
    return { ...figures, failure_modes, violations: pairs };
  }),
);

const overviewOfJournal = endpoint(timed({}), (workspace, { since = -Infinity, until = Infinity }) => {
  const history = driftHistory(workspace.journal).filter(({ at }) => new Date(at) >= since && new Date(at) < until);
  return {
    drift: { history, threshold: policyInForce(workspace).policy.thresholds.alert_on_drift_score },
    waiting: waitingForReview(workspace),
  };
});

export const QUERIES = {
  /** Cheap, so that a page can keep asking. `revision` changes when there is something new to show. */
  state: endpoint(nothing, async (workspace) => {
    const { items, paused } = waitingForReview(workspace);
    const lessons = listLessons(workspace, { statuses: LESSON_STATUSES }).map(({ updated_at }) => updated_at);
    return {
      project: basename(workspace.project.root),
      version: packageVersion(),
      revision: digestOf([workspace.store.version(), items, paused, lessons, driftHistory(workspace.journal)]),
      is_empty: await isEmpty(workspace, {}),
      waiting: items.length,
      paused,
    };
  }),

  overview: async (workspace: Workspace, input: unknown) => ({
    ...(await overviewOfStore(workspace, input)),
    ...(await overviewOfJournal(workspace, input)),
  }),

  stats: remembered(endpoint(timed({ by: z.enum(GROUPINGS).optional() }), stats)),

  spawns: remembered(
    endpoint(timed({}), async (workspace, window) => ({
      tiers: tiersOf(workspace.project.spawnPolicy.rules),
      pairs: (await judgedSpawns(workspace.store, window)).pairs,
    })),
  ),

  traces: remembered(endpoint(timed(listing), recentTraces)),

  runs: endpoint(
    timed({ ...listing, id: text, agent: text, outcome: z.enum(RUN_OUTCOMES).optional() }),
    (workspace, { limit, ...filter }) => listRuns(workspace, { ...filter, last: limit }),
  ),

  calls: remembered(
    endpoint(
      timed({
        ...listing,
        by: z.enum(GROUPINGS).optional(),
        name: text,
        caller: text,
        verdict: z.enum(["allowed", "violation", "unknown"]).optional(),
        outcome: z.enum(CALL_OUTCOMES).optional(),
      }),
      listCalls,
    ),
  ),

  tree: endpoint(z.strictObject({ id: z.string() }), tree),

  spans: endpoint(z.strictObject({ trace_id: z.string(), span_id: text }), spanDetails),

  lessons: endpoint(nothing, async (workspace) => ({
    lessons: await withTrials(workspace, listLessons(workspace, { statuses: LESSON_STATUSES })),
    injection: (await trials(workspace)).injection,
  })),

  review: endpoint(nothing, (workspace) => ({
    waiting: waitingForReview(workspace),
    proposals: listProposals(workspace).map(({ id }) => showProposal(workspace, id)),
  })),

  why: endpoint(z.strictObject({ id: z.string() }), (workspace, { id }) => why(workspace, id)),
};

export type QueryName = keyof typeof QUERIES;
export type Answer<Name extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[Name]>>;
