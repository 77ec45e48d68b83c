import { IS_JUDGED } from "../model/run.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../model/time.ts";
import { ratio } from "../statistics/summaries.ts";
import { wilsonInterval } from "../statistics/wilson.ts";
import type { Workspace } from "../store/workspace.ts";
import { conditionOf, RUN_TIME, type TimeWindow } from "./filter.ts";

export interface RunFigures {
  runs: number;
  /** The runs whose outcome is known. */
  judged: number;
  successes: number;
  success_rate: number | null;
  /** The 95% Wilson interval. */
  success_interval: [number, number] | null;
  p95_ms: number | null;
  cost_usd: number | null;
}

export interface Period extends RunFigures {
  from: string;
  to: string;
}

export interface Timeline {
  total: RunFigures;
  /** Equal stretches of time, oldest first. Those without a run are left out, and so are runs without a time. */
  periods: Period[];
}

type Counted = Omit<RunFigures, "success_rate" | "success_interval">;

const MOST_PERIODS = 40;
const LENGTHS_MS = [
  ...[1, 5, 15].map((seconds) => seconds * 1000),
  ...[1, 5, 15].map((minutes) => minutes * MINUTE_MS),
  ...[1, 3, 6].map((hours) => hours * HOUR_MS),
  ...[1, 2, 7, 14, 30, 91].map((days) => days * DAY_MS),
];
const FIGURES = `count(*) as runs,
  count(*) filter (${IS_JUDGED}) as judged,
  count(*) filter (outcome = 'success') as successes,
  quantile_cont(duration_seconds, 0.95) * 1000 as p95_ms,
  sum(cost_usd) as cost_usd`;

/** Success, P95 and cost of the runs, as a whole and over time. */
export async function timeline({ store }: Workspace, window: TimeWindow = {}): Promise<Timeline> {
  const { sql, parameters } = conditionOf(window, RUN_TIME);
  const [whole] = await store.query<Counted & { range_ms: number | null }>(
    `select ${FIGURES}, epoch_ms(max(timestamp)) - epoch_ms(min(timestamp)) as range_ms from runs where ${sql}`,
    parameters,
  );
  const { range_ms, ...total } = whole as NonNullable<typeof whole>;
  const length = LENGTHS_MS.find((ms) => (range_ms ?? 0) / ms < MOST_PERIODS) ?? 365 * DAY_MS;
  const periods = await store.query<Counted & { place: number }>(
    `select floor(epoch_ms(timestamp) / ${length}) as place, ${FIGURES}
     from runs
     where timestamp is not null and ${sql}
     group by place
     order by place`,
    parameters,
  );
  const startOf = (place: number): string => new Date(place * length).toISOString();
  return {
    total: withRates(total),
    periods: periods.map(({ place, ...rest }) => ({
      from: startOf(place),
      to: startOf(place + 1),
      ...withRates(rest),
    })),
  };
}

function withRates(counted: Counted): RunFigures {
  const { successes, judged } = counted;
  return { ...counted, success_rate: ratio(successes, judged), success_interval: wilsonInterval(successes, judged) };
}
