import { proposalsOf } from "../../journal/proposals.ts";
import { commonest } from "../../learning/evidence.ts";
import { errorsOf, type FailureCluster, failureClusters } from "../../learning/failures/clusters.ts";
import { allRuns, type RunOrCall } from "../../learning/runs.ts";
import { stableId } from "../../model/ids.ts";
import type { Draft, Effect } from "../../model/proposal.ts";
import { isJudged } from "../../model/run.ts";
import { groupBy } from "../../statistics/summaries.ts";
import { wilsonInterval } from "../../statistics/wilson.ts";
import type { Workspace } from "../../store/workspace.ts";
import { adviceFor } from "../../text/error-kinds.ts";
import { markdownCode, oneLine } from "../../text/escape.ts";
import { percent, plural } from "../../text/format.ts";
import { adviceChanges } from "./advice.ts";
import type { Findings } from "./findings.ts";

interface AgentRecord {
  agent: string;
  judged: number;
  /** Of its agent calls, which are all that `check` can judge. */
  calls: number;
  successes: number;
  p95_ms: number | null;
}

/** A graded run with no error tells nothing that a rule could use, nor does a call that passes on its child's error. */
function hasFailedTellingly({
  agent,
  outcome,
  outcome_basis,
  error_message,
  tool_errors,
  is_relayed,
}: RunOrCall): boolean {
  const isTelling = outcome_basis === "status" || error_message !== null || tool_errors.length > 0;
  return agent !== null && (outcome === "failure" || outcome === "error") && isTelling && !is_relayed;
}

const CALLS = "select agent, successes + failures as calls, successes, p95_ms from agent_stats";

const NO_MESSAGE = "no error message";
const FEWEST_CALLS_FOR_THRESHOLD = 5;
const P95_MARGIN = 1.5;

/** A rule for each agent and each way in which it fails. */
export async function findRules(workspace: Workspace): Promise<Findings> {
  const all = await allRuns(workspace);
  const failed = all.filter(hasFailedTellingly).map(withItsCause);
  if (failed.length < workspace.project.settings.proposals.min_failures) return {};
  const judged = groupBy(all.filter(isJudged), ({ agent }) => agent);
  const calls = await workspace.store.query<Omit<AgentRecord, "judged">>(CALLS);
  const proposed = new Set(
    proposalsOf(workspace.journal)
      .all()
      .map(({ id }) => id),
  );
  // A cluster can come to be led by another of its wordings, and is still the same failure.
  const idOf = (agent: string, { id, aliases }: FailureCluster): string =>
    [id, ...aliases].map((name) => stableId("rule", agent, name)).find((known) => proposed.has(known)) ??
    stableId("rule", agent, id);
  const drafts = [...groupBy(failed, ({ agent }) => agent ?? "")].flatMap(([agent, runs]) => {
    const own = calls.find((known) => known.agent === agent) ?? { agent, calls: 0, successes: 0, p95_ms: null };
    const record = { ...own, judged: judged.get(agent)?.length ?? 0 };
    return failureClusters(runs)
      .filter((cluster) => cluster.runs >= workspace.project.settings.proposals.min_failures)
      .map((cluster) => draftOf(idOf(agent, cluster), record, cluster, runs));
  });
  return { drafts };
}

/** A failed run counts once, for its last error. */
function withItsCause(run: RunOrCall): RunOrCall {
  const errors = errorsOf(run);
  const cause = errors.find(({ text }) => text === run.error_message) ?? errors.at(-1);
  return { ...run, error_message: null, tool_errors: [cause ?? { tool: null, text: NO_MESSAGE }] };
}

function draftOf(id: string, record: AgentRecord, cluster: FailureCluster, failed: RunOrCall[]): Draft {
  const { agent, judged } = record;
  const example = oneLine(cluster.example, 160);
  const isSilent = example === NO_MESSAGE;
  const check = isSilent ? "On a failure, report the step that failed and its error." : adviceFor(cluster.kind);
  const error = isSilent ? NO_MESSAGE : markdownCode(example);
  const where = cluster.tools[0] ? ` in ${markdownCode(cluster.tools[0])}` : "";
  const text = `${check} ${markdownCode(agent)} has failed with ${error}${where}.`;
  const sample = failed.filter((run) => cluster.evidence.run_ids?.includes(run.id));
  const labels = commonest(sample.flatMap(({ task_type, tags }) => [task_type, ...tags])).slice(0, 3);
  const conditions = conditionsOf(record, cluster);
  const { run_ids, trace_ids, session_ids } = cluster.evidence;
  return {
    id,
    kind: "rule",
    title: `Keep ${agent} from failing with ${isSilent ? NO_MESSAGE : `"${oneLine(example, 60)}"`}`,
    reasoning: `${cluster.runs} of ${plural(judged, "run")} of ${agent} (${percent(cluster.runs / judged)}) ${isSilent ? `failed with ${NO_MESSAGE}` : `ended in ${cluster.kind ?? "this error"}`}${cluster.trend === "rising" ? ", and the share is rising" : ""}. The check: ${check}${conditions.length > 0 ? " The threshold lies just past its present record, so the CI gate fails when it gets worse." : ""}`,
    evidence: { runs: cluster.runs, agent, cluster_id: cluster.id, example, check, run_ids, trace_ids, session_ids },
    changes: [
      ...adviceChanges(id, {
        name: `${agent} ${cluster.kind?.replace(/^an? /, "") ?? "failure"}`,
        text,
        tags: [agent, ...labels.map(({ name }) => name)],
      }),
      ...conditions,
    ],
  };
}

/** A limit that the agent's record meets with room for chance. Too few calls give none. */
function conditionsOf({ agent, calls, successes, p95_ms }: AgentRecord, { kind }: FailureCluster): Effect[] {
  const [low = 0] = wilsonInterval(successes, calls) ?? [];
  const min_success = Math.floor(low * 20) / 20;
  const limits = {
    ...(min_success > 0 && { min_success }),
    ...(kind === "a timeout" && p95_ms && { max_p95_ms: Math.ceil(Number((P95_MARGIN * p95_ms).toPrecision(2))) }),
  };
  return calls >= FEWEST_CALLS_FOR_THRESHOLD && Object.keys(limits).length > 0
    ? [{ type: "condition", agent, ...limits }]
    : [];
}
