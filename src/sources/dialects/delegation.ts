import type { Labels } from "../../model/labels.ts";
import type { Role, Span } from "../../model/span.ts";
import { fieldOf } from "./dialect.ts";
import type { Dialects } from "./dialects.ts";
import { toolNameOf } from "./names.ts";
import { textOf } from "./own-attributes.ts";

// Of a tool's name in snake case.
const HANDOFF_TOOL = /^(?:(?:transfer|hand_?off)_(?:back_)?to_(.+)|hand_?off)$/i;
const DELEGATING_TOOL = /^(?:delegate(?:_task|_work)?(?:_to_(.+))?|(?:spawn|call|run|invoke|use)_(?:sub_?)?agent)$/i;
/** In a tool's name these stand for any agent, and an argument says which. */
const ANY_AGENT = /^(agent|member|coworker|subagent)$/i;
const PERSON = /^(a_)?(human|user|person)(_|$)/i;
const RECEIVER_KEYS = ["agent_name", "agent", "member_id", "coworker"];

type Delegation = Pick<Labels, "spawned_agent" | "handoff_to" | "handed_by">;

/** What a span says of work passing between agents. A receiver that it does not name is "". */
export function delegationOf(span: Span, dialects: Dialects, role: Role): Delegation {
  if (role === "other") return {};
  const handoff_to = dialects.read(span, "handoffTo", textOf);
  if (role !== "tool")
    return { handoff_to, handed_by: role === "agent" ? dialects.read(span, "handedBy", textOf) : undefined };

  const tool = toolNameOf(span, dialects).replace(/[ -]|(?<=[a-z])(?=[A-Z])/g, "_");
  const argument = (key: string): string | undefined =>
    dialects.read(span, "toolInput", (input) => textOf(fieldOf(input, key)));
  const receiverBy = (pattern: RegExp): string | undefined => {
    const [match, named] = pattern.exec(tool) ?? [];
    if (named && PERSON.test(named)) return undefined;
    if (match === undefined || (named && !ANY_AGENT.test(named))) return named;
    return RECEIVER_KEYS.map(argument).find(Boolean) ?? "";
  };
  return {
    handoff_to: handoff_to ?? receiverBy(HANDOFF_TOOL),
    spawned_agent:
      argument("subagent_type") ?? dialects.read(span, "spawnedAgent", textOf) ?? receiverBy(DELEGATING_TOOL),
  };
}
