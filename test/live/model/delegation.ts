// Frameworks offer their ways to delegate as tools. This finds the one that reaches an agent, and fills it in.
export interface OfferedTool {
  name: string;
  parameters?: { properties?: Record<string, { type?: string }>; required?: string[] };
}

export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
}

export type Edge = "spawn" | "handoff";

/** Parameters that say whom a general tool, such as `transfer_to_agent`, should reach. */
const RECEIVER_KEYS = ["agent_name", "coworker"];

const edgeOf = ({ name }: OfferedTool): Edge => (/^(transfer|handoff)_to_/.test(name) ? "handoff" : "spawn");
const keysOf = ({ parameters }: OfferedTool) => Object.keys(parameters?.properties ?? {});
/** A strict schema requires every parameter, and lets the optional ones be null. */
const isNullable = (schema: unknown) => JSON.stringify(schema ?? {}).includes('"null"');

/** Where the framework lacks the preferred kind of edge, the other stands in. */
export function delegation(tools: OfferedTool[], agent: string, tasks: Record<Edge, string>, preferred: Edge) {
  const named = tools.filter(({ name }) => name.split(/[-_]/).includes(agent));
  const general = tools.filter((tool) => keysOf(tool).some((key) => RECEIVER_KEYS.includes(key)));
  const ways = [...named, ...general];
  const tool = ways.find((way) => edgeOf(way) === preferred) ?? ways[0];
  if (!tool) throw new Error(`None of these tools reaches ${agent}: ${tools.map(({ name }) => name).join(", ")}`);
  const edge = edgeOf(tool);
  const keys = tool.parameters?.required ?? keysOf(tool);
  const taskKey = keys.find((key) => !RECEIVER_KEYS.includes(key));
  const filling = (key: string) =>
    RECEIVER_KEYS.includes(key)
      ? agent
      : key === taskKey
        ? tasks[edge]
        : tool.parameters?.properties?.[key]?.type === "object"
          ? {}
          : isNullable(tool.parameters?.properties?.[key])
            ? null
            : "See above.";
  const call: ToolCall = { name: tool.name, arguments: Object.fromEntries(keys.map((key) => [key, filling(key)])) };
  return { edge, call };
}
