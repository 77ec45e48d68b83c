// OpenAI's Responses API.
import { randomUUID } from "node:crypto";
import type { Api } from "./server.ts";

const newId = (prefix: string) => `${prefix}_${randomUUID().slice(0, 8)}`;

export const responses: Api = {
  read: ({ instructions, input, tools = [] }) => ({
    instructions: JSON.stringify([
      instructions,
      [input].flat().filter(({ role }) => role === "system" || role === "developer"),
    ]),
    tools,
  }),

  write({ model, instructions = null, tools = [] }, { text, calls, usage }) {
    const part = { type: "output_text", text, annotations: [], logprobs: [] };
    const output = text
      ? [{ type: "message", id: newId("msg"), status: "completed", role: "assistant", content: [part] }]
      : calls.map(({ name, arguments: values }) => ({
          type: "function_call",
          id: newId("fc"),
          status: "completed",
          call_id: newId("call"),
          name,
          arguments: JSON.stringify(values),
        }));
    const whole = {
      id: newId("resp"),
      object: "response",
      created_at: Math.floor(Date.now() / 1000),
      status: "completed",
      model,
      instructions,
      tools,
      tool_choice: "auto",
      parallel_tool_calls: true,
      output,
      usage: {
        input_tokens: usage.input,
        output_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        input_tokens_details: { cached_tokens: usage.cached },
        output_tokens_details: { reasoning_tokens: usage.reasoning },
      },
    };
    const eventsOf = (item, output_index) => {
      const place = { output_index, item_id: item.id };
      const inPart = { ...place, content_index: 0, logprobs: [] };
      const content = text
        ? [
            { type: "response.content_part.added", ...inPart, part: { ...part, text: "" } },
            { type: "response.output_text.delta", ...inPart, delta: text },
            { type: "response.output_text.done", ...inPart, text },
            { type: "response.content_part.done", ...inPart, part },
          ]
        : [
            { type: "response.function_call_arguments.delta", ...place, delta: item.arguments },
            { type: "response.function_call_arguments.done", ...place, name: item.name, arguments: item.arguments },
          ];
      const opened = { ...item, status: "in_progress", ...(text ? { content: [] } : { arguments: "" }) };
      return [
        { type: "response.output_item.added", output_index, item: opened },
        ...content,
        { type: "response.output_item.done", output_index, item },
      ];
    };
    const events = [
      { type: "response.created", response: { ...whole, status: "in_progress", output: [], usage: null } },
      ...output.flatMap(eventsOf),
      { type: "response.completed", response: whole },
    ];
    return {
      whole,
      events: events.map((event, sequence_number) => ({
        event: event.type,
        data: JSON.stringify({ ...event, sequence_number }),
      })),
    };
  },
};
