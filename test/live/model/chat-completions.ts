// OpenAI's Chat Completions API.
import { randomUUID } from "node:crypto";
import type { Api } from "./server.ts";

export const chatCompletions: Api = {
  read: ({ messages, tools = [] }) => ({
    instructions: JSON.stringify(messages.filter(({ role }) => role === "system" || role === "developer")),
    tools: tools.map((tool) => tool.function),
  }),

  write({ model, stream_options }, { text = null, calls, usage: tokens }) {
    const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model };
    const toolCalls = calls.map(({ name, arguments: values }) => ({
      id: `call_${randomUUID().slice(0, 8)}`,
      type: "function",
      function: { name, arguments: JSON.stringify(values) },
    }));
    const message = (tool_calls) => ({ role: "assistant", content: text, ...(calls.length > 0 && { tool_calls }) });
    const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
    const usage = {
      prompt_tokens: tokens.input,
      completion_tokens: tokens.output,
      total_tokens: tokens.input + tokens.output,
      prompt_tokens_details: { cached_tokens: tokens.cached },
      completion_tokens_details: { reasoning_tokens: tokens.reasoning },
    };
    const chunk = (fields) => ({ data: JSON.stringify({ ...head, object: "chat.completion.chunk", ...fields }) });
    const delta = message(toolCalls.map((call, index) => ({ index, ...call })));
    return {
      whole: {
        ...head,
        object: "chat.completion",
        choices: [{ index: 0, message: message(toolCalls), finish_reason }],
        usage,
      },
      events: [
        chunk({ choices: [{ index: 0, delta, finish_reason: null }] }),
        chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
        ...(stream_options?.include_usage ? [chunk({ choices: [], usage })] : []),
        { data: "[DONE]" },
      ],
    };
  },
};
