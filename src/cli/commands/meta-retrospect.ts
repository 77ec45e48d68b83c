import { stamp } from "../../journal/stamp.ts";
import { SMALLEST_BATCH } from "../../model/schemas/human-policy.ts";
import { metaRetrospect } from "../../oversight/meta/meta-retrospect.ts";
import { integer, plural } from "../../text/format.ts";
import type { CommandDefinition } from "../command.ts";
import { wholeNumber } from "../flags.ts";
import { batchText } from "../render/meta-retrospection.ts";

export default {
  configure: (command) =>
    command.option("--batch-size <count>", "how many of the latest retrospections to judge (default: 20)", wholeNumber),
  examples: ["spanloop meta-retrospect", "spanloop meta-retrospect --batch-size 50 --json | jq .drift_score"],
  async run({ options: { batchSize } }, context) {
    const workspace = await context.workspace();
    const onNote = (note: string): void => context.note(note);
    const { retrospections, batch, path } = await metaRetrospect(workspace, { batchSize, onNote });
    await context.deliver();
    if (batch && path) return context.print(batch, (masked) => batchText(masked, path));
    const reasoning = `A meta-retrospection needs at least ${plural(SMALLEST_BATCH, "retrospection")}, and this project has ${integer(retrospections)}. \`spanloop retrospect\` makes one for each session.`;
    context.print({ batch_id: null, retrospections, reasoning, _meta: stamp(workspace.clock) }, () => reasoning);
  },
} satisfies CommandDefinition<{ batchSize?: number }>;
