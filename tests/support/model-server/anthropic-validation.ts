// The Messages API's request validation, except for thinking signatures.
import type { IncomingHttpHeaders } from "node:http";
import {
  ApiError,
  type Json,
  listOptionalParameters,
  listSubschemas,
  validateClosedSchema,
  validateThat,
} from "./script.ts";

const MODELS = /^claude-(opus-(4-[5-8]|5|5-[56])|sonnet-(4-6|5|5-[56])|haiku-[45]-5)$/;
const FIELDS = [
  ...["model", "max_tokens", "messages", "system", "stream", "tools", "tool_choice", "thinking"],
  ...["output_config", "cache_control", "stop_sequences", "metadata"],
];
const UNSUPPORTED_STRICT_KEYWORDS = [
  "minimum",
  "maximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "maxItems",
  "oneOf",
  "nullable",
];

export interface Message {
  role: string;
  content: Json[];
}

/** Opus 5.5 and later always think, reject a forced tool, and bind thinking to the preceding conversation. */
export function bindsThinking(model: string): boolean {
  return /-5-[56]$/.test(model);
}

/** Merges consecutive messages of one role, and converts string content to a text block. */
export function mergeMessages(messages: Json[]): Message[] {
  const result: Message[] = [];
  for (const { role, content } of messages) {
    const last = result.at(-1);
    if (last && last.role === role) last.content.push(...toBlocks(content));
    else result.push({ role, content: toBlocks(content) });
  }
  return result;
}

export function toBlocks(content: Json): Json[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : [...(content ?? [])];
}

export function checkRequest(body: Json, headers: IncomingHttpHeaders): void {
  validateThat(
    ["2026-10-21", "2023-06-01"].includes(`${headers["anthropic-version"]}`),
    "anthropic-version: invalid",
  );
  if (!MODELS.test(body.model)) throw new ApiError(404, `model: ${body.model}`);
  for (const field of Object.keys(body)) validateThat(FIELDS.includes(field), `${field}: not permitted`);
  validateThat(Number.isInteger(body.max_tokens), "max_tokens: required");
  validateThat(body.max_tokens >= 1 && body.max_tokens <= 128_000, "max_tokens: out of range");
  validateThat(body.stream === true, "stream: this mock only streams");
  const thinking = bindsThinking(body.model) ? ["adaptive"] : ["adaptive", "disabled"];
  validateThat(
    thinking.includes(body.thinking?.type ?? "adaptive"),
    "thinking.type: not supported by this model",
  );
  const effort = body.output_config?.effort ?? "high";
  validateThat(["low", "medium", "high", "xhigh", "max"].includes(effort), "output_config.effort: invalid");
  const forced = ["any", "tool"].includes(body.tool_choice?.type);
  validateThat(
    !forced || !bindsThinking(body.model),
    "tool_choice: this model cannot be forced to use a tool",
  );
  validateThat(Array.isArray(body.messages) && body.messages.length > 0, "messages: required");
  const cacheable = [body, ...(body.tools ?? []), ...toBlocks(body.system)];
  cacheable.push(...mergeMessages(body.messages).flatMap((message) => message.content));
  validateThat(cacheable.filter((item) => item.cache_control).length <= 4, "cache_control: at most 4 marks");
  checkTools(body.tools ?? []);
  for (const { content } of body.messages)
    validateThat(content?.length, "messages: content must not be empty");
  checkMessages(mergeMessages(body.messages));
}

function checkTools(tools: Json[]): void {
  validateThat(new Set(tools.map((tool) => tool.name)).size === tools.length, "tools: names must be unique");
  for (const tool of tools)
    validateThat(tool.input_schema?.type === "object", "input_schema.type: must be object");
  const schemas = tools.filter((tool) => tool.strict).map((tool) => tool.input_schema);
  schemas.forEach(validateClosedSchema);
  const parts = schemas.flatMap(listSubschemas);
  for (const part of parts) {
    for (const keyword of UNSUPPORTED_STRICT_KEYWORDS)
      validateThat(!(keyword in part), `input_schema: ${keyword} is not supported`);
    validateThat((part.minItems ?? 0) <= 1, "input_schema: minItems above 1 is not supported");
  }
  validateThat(schemas.length <= 20, "Too many strict tools");
  validateThat(
    schemas.flatMap(listOptionalParameters).length <= 24,
    "Too many optional parameters in strict schemas",
  );
  validateThat(
    parts.filter((part) => part.anyOf).length <= 16,
    "Too many union parameters in strict schemas",
  );
}

function checkMessages(messages: Message[]): void {
  validateThat(messages[0]?.role === "user", "messages: the first must be the user's");
  let unanswered: string[] = [];
  for (const { role, content } of messages) {
    validateThat(role === "user" || role === "assistant", "messages: unknown role");
    for (const block of content) {
      validateThat(block.type !== "text" || block.text.trim(), "messages: text blocks must not be blank");
      validateThat(
        block.type !== "tool_use" || block.input?.constructor === Object,
        "tool_use.input: not an object",
      );
      validateThat(!("status" in block && "is_error" in block), "tool_result: status and is_error together");
    }
    const results = content.filter((block) => block.type === "tool_result");
    const answered = results.map((block) => block.tool_use_id);
    validateThat(
      `${answered.toSorted()}` === `${unanswered.toSorted()}`,
      "each tool_use needs one tool_result next",
    );
    validateThat(
      results.every((block, index) => content[index] === block),
      "tool_result blocks must come first",
    );
    unanswered = content.filter((block) => block.type === "tool_use").map((block) => block.id);
  }
  validateThat(unanswered.length === 0, "each tool_use needs one tool_result next");
}
