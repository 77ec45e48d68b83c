import { guardSpawn } from "../../action/guard.ts";
import type { Filter } from "../../analysis/filter.ts";
import { Journal } from "../../journal/journal.ts";
import { UserError } from "../../model/errors.ts";
import type { CommandDefinition } from "../command.ts";
import { withFilterFlags } from "../flags.ts";
import { guardOutput } from "../render/guard.ts";

interface Options extends Filter {
  parent?: string;
  child?: string;
  strict?: boolean;
  backtest?: boolean;
}

export default {
  configure(command) {
    command
      .option("--parent <agent>", "the agent that spawns")
      .option("--child <agent>", "the agent to be spawned")
      .option("--strict", "refuse a spawn that cannot be judged")
      .option("--backtest", "say what the policy would have blocked in stored history; takes the filters below");
    withFilterFlags(command);
  },
  examples: [
    "spanloop guard --parent planner --child coder && ./run-coder",
    "spanloop guard --backtest --config stricter.yaml --since 30d",
  ],
  async run({ options: { parent, child, backtest, ...options } }, context) {
    if (backtest) {
      if (parent || child)
        throw new UserError("--backtest judges stored spawns. Narrow it with --agent, not --parent or --child.");
      const { backtestGuard } = await import("../../action/backtest.ts");
      const { backtestText } = await import("../render/backtest.ts");
      return context.print(await backtestGuard(await context.reader(), options), backtestText);
    }
    if (!parent?.trim() || !child?.trim())
      throw new UserError("Name both agents with --parent and --child, or give --backtest.");
    const project = await context.project();
    const request = { parent, child, strict: options.strict };
    const answer = guardSpawn({ project, journal: new Journal(project.storePath) }, request);
    const { stream, text, exitCode } = guardOutput(answer, context.globals.json);
    process[stream].write(text);
    context.exitCode = exitCode;
  },
} satisfies CommandDefinition<Options>;
