import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { Option } from "commander";
import { retrospect, retrospectAll } from "../../learning/retrospection/retrospect.ts";
import { parseWritten } from "../../learning/retrospection/written.ts";
import { UserError } from "../../model/errors.ts";
import { RUN_OUTCOMES, type RunOutcome } from "../../model/run.ts";
import type { WrittenRetrospection } from "../../model/schemas/retrospection.ts";
import { afterSession } from "../../oversight/meta/after-session.ts";
import { decodeText } from "../../system/decode.ts";
import { whyUnreadable } from "../../system/files.ts";
import { maskSecretsIn } from "../../text/secrets.ts";
import type { CommandDefinition } from "../command.ts";
import { oneOf } from "../flags.ts";
import { renderRetrospection, renderRetrospections } from "../render/retrospection.ts";

interface Options {
  all?: boolean;
  from?: string;
  outcome?: RunOutcome;
  braintrust?: boolean;
}

export default {
  configure: (command) =>
    command
      .argument("[target]", "a session, trace or run (its id, or the start of it), or a file (default: the latest)")
      .option("--outcome <outcome>", `say how it went: ${RUN_OUTCOMES.join(", ")}`, oneOf(...RUN_OUTCOMES))
      .option("--from <file>", "add a retrospection that an agent or a person wrote; - is stdin")
      .option("--braintrust", "fetch the session from Braintrust first")
      .addOption(new Option("--all", "look back on every coding session").conflicts(["from", "outcome", "braintrust"])),
  examples: [
    "spanloop retrospect                              the latest session",
    "spanloop retrospect a7da6a22 --outcome partial   one session, with your verdict",
    "spanloop retrospect session.jsonl                ingest a transcript and look back on it",
    "spanloop retrospect --from notes.json            add insights of your own",
  ],
  async run({ args: [target], options: { all, from, ...options } }, context) {
    if (target !== undefined && (all || from !== undefined))
      throw new UserError(`Give ${all ? "--all" : "--from, which names its own session,"} or a target, not both.`);
    const workspace = await context.workspace();
    const onNote = (note: string): void => context.note(note);
    const judge = async (): Promise<void> => {
      for (const { id, message } of await afterSession(workspace)) context.note(`${id}: ${message}`);
      await context.deliver();
    };
    if (all) {
      const retrospections = (await retrospectAll(workspace, { onNote })).map(({ retrospection }) => retrospection);
      context.print(retrospections, renderRetrospections);
      return judge();
    }
    const written = from === undefined ? undefined : await readWritten(from);
    const result = await retrospect(workspace, { ...options, target, written, onNote });
    if (!result)
      context.note("There is nothing to look back on. `spanloop ingest` takes transcripts, traces and runs.");
    context.print(result?.retrospection ?? null, () => (result ? renderRetrospection(maskSecretsIn(result)) : ""));
    await judge();
  },
} satisfies CommandDefinition<Options>;

async function readWritten(from: string): Promise<WrittenRetrospection> {
  const bytes =
    from === "-"
      ? await buffer(process.stdin)
      : await readFile(from).catch((error) => {
          throw new UserError(`${from}: ${whyUnreadable(error)}.`);
        });
  return parseWritten(from === "-" ? "stdin" : from, decodeText(bytes));
}
