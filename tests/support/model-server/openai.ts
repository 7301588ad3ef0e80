import { randomBytes } from "node:crypto";
import {
  type ApiAdapter,
  estimateTokens,
  type Json,
  listOptionalParameters,
  serializeArguments,
  splitIntoChunks,
  validateClosedSchema,
  validateThat,
} from "./script.ts";

export function createOpenAiAdapter(): ApiAdapter {
  return {
    api: "openai",
    closingFrameCount: 3,
    errorFrame: formatFrame({ error: { type: "server_error", message: "Overloaded" } }),

    parseRequest(body) {
      validateThat(typeof body.model === "string", "model: required");
      validateThat(body.stream === true, "stream: this mock only streams");
      validateThat(Array.isArray(body.messages) && body.messages.length > 0, "messages: required");
      const tools = (body.tools ?? []).map(readTool);
      const messages: Json[] = body.messages;
      const getContents = (role: string) =>
        messages.filter((message) => message.role === role).map((message) => message.content);
      return {
        model: body.model,
        system: getContents("system").join("\n"),
        tools,
        userMessages: getContents("user"),
        calls: readCalls(messages),
        turn: getContents("assistant").length,
      };
    },

    buildFrames(reply, body) {
      const commonFields = {
        id: `chatcmpl-${randomBytes(12).toString("hex")}`,
        object: "chat.completion.chunk",
        created: Math.floor(Date.now() / 1000),
        model: body.model,
      };
      const formatChunk = (delta: Json, finish_reason: string | null = null) =>
        formatFrame({ ...commonFields, choices: [{ index: 0, delta, finish_reason }], usage: null });
      const calls = (reply.calls ?? []).flatMap(({ name, input }, index) => [
        {
          index,
          id: `call_${randomBytes(12).toString("hex")}`,
          type: "function",
          function: { name, arguments: "" },
        },
        ...splitIntoChunks(serializeArguments(input)).map((part) => ({
          index,
          function: { arguments: part },
        })),
      ]);
      const deltas = [
        { role: "assistant", content: null },
        ...splitIntoChunks([reply.thinking ?? []].flat().join("\n\n")).map((part) => ({
          reasoning_content: part,
        })),
        ...splitIntoChunks(reply.text ?? "").map((content) => ({ content })),
        ...calls.map((call) => ({ tool_calls: [call] })),
      ];
      const [prompt_tokens, completion_tokens] = [estimateTokens([body.tools, body.messages]), deltas.length];
      const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
      return [
        ...deltas.map((delta) => formatChunk(delta)),
        formatChunk({}, reply.stop ?? (calls.length > 0 ? "tool_calls" : "stop")),
        body.stream_options?.include_usage
          ? formatFrame({ ...commonFields, choices: [], usage })
          : ": no usage\n\n",
        "data: [DONE]\n\n",
      ];
    },
  };
}

function readTool(tool: Json) {
  validateThat(tool.type === "function" && tool.function?.name, "tools: each must be a named function");
  const { name, description, parameters: schema, strict = false } = tool.function;
  if (strict) {
    validateClosedSchema(schema);
    validateThat(
      listOptionalParameters(schema).length === 0,
      `${name}: a strict schema must require every property`,
    );
  }
  return { name, description, schema, strict };
}

function readCalls(messages: Json[]) {
  const calls = [];
  const unanswered = new Map<string, Json>();
  for (const message of messages) {
    validateThat(["system", "user", "assistant", "tool"].includes(message.role), "messages: unknown role");
    if (message.role === "tool") {
      const call = unanswered.get(message.tool_call_id);
      validateThat(unanswered.delete(message.tool_call_id), "a tool message must answer a call just made");
      calls.push({ name: call.name, input: parseArguments(call.arguments), result: message.content });
      continue;
    }
    validateThat(unanswered.size === 0, "each tool call needs a tool message next");
    for (const call of message.tool_calls ?? []) unanswered.set(call.id, call.function);
  }
  validateThat(unanswered.size === 0, "each tool call needs a tool message next");
  return calls;
}

/** Local servers parse earlier calls to fill in their chat template. */
function parseArguments(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    validateThat(false, "invalid tool call arguments");
  }
}

function formatFrame(data: Json): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}
