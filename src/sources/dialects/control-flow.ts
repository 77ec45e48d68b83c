// Frameworks raise exceptions to hand over, to pause and to stop, and tracers record them like any other.
import type { CallOutcome, Span } from "../../model/span.ts";
import { eventOf } from "./dialect.ts";
import { textOf } from "./own-attributes.ts";

const EXCEPTIONS = new Map<string | undefined, CallOutcome>([
  ["ParentCommand", "success"],
  ...[
    // Stopped from outside.
    ...["CancelledError", "KeyboardInterrupt", "GeneratorExit", "AbortError", "APIUserAbortError"],
    ...["Cancelled", "cancelled", "OperationCanceledException", "CancellationException", "ResponseAborted"],
    // Paused for a person.
    ...["GraphInterrupt", "NodeInterrupt", "InterruptException", "ApprovalRequired", "CallDeferred"],
  ].map((name) => [name, "cancelled"] as const),
]);

/** How runtimes and SDKs word a stop. Only whole messages count: "transaction is aborted" is a failure. */
const STOP_MESSAGES = [
  /(?:^|Error: )(?:Th(?:is|e) operation was aborted|Request was aborted|The user aborted a request)\.?(?:$|["'])/,
  // After other words, a bare "Aborted" is what some program printed.
  /^(?:\w*Error: )?(?:Abort(?:ed)?|context canceled)\.?$/,
  /^Function span cancelled\b/,
];

/** The outcome of a span whose exception is no failure. */
export function controlFlowOf(span: Span, message = ""): CallOutcome | undefined {
  const [firstLine = ""] = message.slice(0, 500).split("\n");
  const types = [
    textOf(eventOf(span, "exception")?.["exception.type"]),
    textOf(span.attributes["error.type"]),
    // Tracers that give no type put it in the message: first in Python, and at the head of the stack in JavaScript.
    /^[\w.]+(?=[(:]|$)/.exec(firstLine)?.[0],
    /\n\n(\w+)(?::|\n {4}at )/.exec(message)?.[1],
  ];
  const known = types.map((type) => EXCEPTIONS.get(type?.split(".").at(-1))).find(Boolean);
  return known ?? (STOP_MESSAGES.some((words) => words.test(firstLine)) ? "cancelled" : undefined);
}
