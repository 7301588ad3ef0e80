import { createHmac, randomBytes } from "node:crypto";
import { bindsThinking, checkRequest, mergeMessages, toBlocks } from "./anthropic-validation.ts";
import {
  type ApiAdapter,
  estimateTokens,
  type Json,
  type ModelReply,
  serializeArguments,
  splitIntoChunks,
  validateThat,
} from "./script.ts";

export function createAnthropicAdapter(): ApiAdapter {
  const secret = randomBytes(16);
  const computeHmac = (value: unknown) =>
    createHmac("sha256", secret).update(toCanonicalJson(value)).digest("base64");
  /** By tool call id, the thinking signatures that must be sent back with the call. */
  const thinkingBefore = new Map<string, string[]>();
  const paused = new Set<string>();
  const cached = new Set<string>();

  function checkThinking(body: Json): void {
    const history = getPromptPrefix(body);
    for (const { content } of mergeMessages(body.messages)) {
      const signatures: string[] = [];
      for (const block of content) {
        if (block.type === "thinking" || block.type === "redacted_thinking") {
          const [contentSignature, prefixSignature] = `${getSignature(block)}`.split(".");
          validateThat(
            contentSignature === computeHmac(block.thinking ?? null),
            "thinking blocks cannot be modified",
          );
          validateThat(
            !bindsThinking(body.model) || prefixSignature === computeHmac(history),
            "the conversation before a thinking block changed",
          );
          signatures.push(getSignature(block));
        }
        const expected = thinkingBefore.get(block.id) ?? [];
        const returned = signatures.filter((signature) => expected.includes(signature));
        validateThat(`${returned}` === `${expected}`, "thinking blocks must be passed back, in order");
        history.push(block);
      }
    }
    const prefill = body.messages.at(-1).role === "assistant" && !paused.has(computeHmac(history));
    validateThat(!prefill, "this model does not support prefill: end on a user message");
  }

  function buildContent(reply: ModelReply, body: Json): Json[] {
    const history = [
      ...getPromptPrefix(body),
      ...mergeMessages(body.messages).flatMap((message) => message.content),
    ];
    const content: Json[] = [];
    const signThinking = (thinking: string | null) =>
      `${computeHmac(thinking)}.${computeHmac([...history, ...content])}`;
    if (body.thinking?.type === "adaptive" || bindsThinking(body.model)) {
      for (const thought of [reply.thinking ?? []].flat()) {
        const thinking = body.thinking?.display === "summarized" ? thought : "";
        content.push({ type: "thinking", thinking, signature: signThinking(thinking) });
      }
      if (reply.redacted) content.push({ type: "redacted_thinking", data: signThinking(null) });
    }
    const signatures = content.map(getSignature);
    if (reply.text !== undefined) content.push({ type: "text", text: reply.text });
    for (const { name, input } of reply.calls ?? []) {
      const id = `toolu_${randomBytes(12).toString("hex")}`;
      thinkingBefore.set(id, signatures);
      content.push({ type: "tool_use", id, name, input });
    }
    if (reply.stop === "pause_turn") paused.add(computeHmac([...history, ...content]));
    return content;
  }

  /** Caches the tools and system prompt when they have `cache_control`, regardless of their length. */
  function getInputUsage(body: Json) {
    const marked = toBlocks(body.system).some((block) => block.cache_control);
    const [size, key] = [estimateTokens(getPromptPrefix(body)), computeHmac(getPromptPrefix(body))];
    const hit = marked && cached.has(key);
    if (marked) cached.add(key);
    return {
      input_tokens: estimateTokens(body.messages) + (marked ? 0 : size),
      cache_creation_input_tokens: marked && !hit ? size : 0,
      cache_read_input_tokens: hit ? size : 0,
    };
  }

  return {
    api: "anthropic",
    closingFrameCount: 2,
    errorFrame: formatFrame({ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }),

    parseRequest(body, headers) {
      checkRequest(body, headers);
      checkThinking(body);
      const messages = mergeMessages(body.messages);
      const allBlocks = messages.flatMap((message) => message.content);
      const getTexts = (content: Json) => toBlocks(content).flatMap((block) => block.text ?? []);
      const getToolResult = (id: string) =>
        getTexts(allBlocks.find((block) => block.tool_use_id === id).content).join("");
      return {
        model: body.model,
        system: getTexts(body.system).join("\n"),
        tools: (body.tools ?? []).map(({ name, description, input_schema, strict = false }: Json) => ({
          name,
          description,
          schema: input_schema,
          strict,
        })),
        userMessages: messages
          .filter(({ role }) => role === "user")
          .flatMap(({ content }) => getTexts(content)),
        calls: allBlocks
          .filter((block) => block.type === "tool_use")
          .map(({ id, name, input }) => ({ name, input, result: getToolResult(id) })),
        turn: body.messages.filter(({ role }: Json) => role === "assistant").length,
      };
    },

    buildFrames(reply, body) {
      const content = buildContent(reply, body);
      const stop_reason = reply.stop ?? (reply.calls?.length ? "tool_use" : "end_turn");
      const stop_details = reply.refusal ? { type: "refusal", ...reply.refusal } : null;
      const message = {
        id: `msg_${randomBytes(12).toString("hex")}`,
        type: "message",
        role: "assistant",
        model: body.model,
        content: [],
        stop_reason: null,
        stop_sequence: null,
        usage: { ...getInputUsage(body), output_tokens: 1 },
      };
      return [
        { type: "message_start", message },
        { type: "ping" },
        ...content.flatMap(toBlockEvents),
        {
          type: "message_delta",
          delta: { stop_reason, stop_sequence: null, stop_details },
          usage: { input_tokens: null, output_tokens: estimateTokens(content) },
        },
        { type: "message_stop" },
      ].map(formatFrame);
    },
  };
}

function toBlockEvents(block: Json, index: number): Json[] {
  const toDeltas = (type: string, field: string, parts: string[]) =>
    parts.map((part) => ({ type, [field]: part }));
  let start = block;
  let deltas: Json[] = [];
  if (block.type === "text") {
    start = { ...block, text: "" };
    deltas = toDeltas("text_delta", "text", splitIntoChunks(block.text));
  } else if (block.type === "thinking") {
    start = { ...block, thinking: "", signature: "" };
    deltas = toDeltas("thinking_delta", "thinking", splitIntoChunks(block.thinking));
    deltas.push({ type: "signature_delta", signature: block.signature });
  } else if (block.type === "tool_use") {
    const json = serializeArguments(block.input);
    start = { ...block, input: {} };
    deltas = toDeltas("input_json_delta", "partial_json", [
      "",
      ...(json === "{}" ? [] : splitIntoChunks(json)),
    ]);
  }
  return [
    { type: "content_block_start", index, content_block: start },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

function formatFrame(event: Json): string {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

function getSignature(block: Json): string {
  return block.signature ?? block.data;
}

function getPromptPrefix(body: Json): Json[] {
  return [body.tools ?? [], toBlocks(body.system)];
}

/** Ignores key order and `cache_control`, which do not count as edits. */
function toCanonicalJson(value: unknown): string {
  return JSON.stringify(value, (key, item) => {
    if (key === "cache_control") return undefined;
    if (item?.constructor !== Object) return item;
    return Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}
