import type { IncomingHttpHeaders } from "node:http";

export type Api = "anthropic" | "openai";

// biome-ignore lint/suspicious/noExplicitAny: requests are validated field by field, as a server would.
export type Json = any;

/** The conversation so far, the same for either API. */
export interface Conversation {
  api: Api;
  model: string;
  system: string;
  tools: { name: string; description: string; schema: Json; strict: boolean }[];
  /** The opening message, then any reminders. */
  userMessages: string[];
  /** Every call so far, with the text of its result. */
  calls: { name: string; input: Json; result: string }[];
  /** The number of assistant messages in the history. */
  turn: number;
  /** The number of earlier requests with identical messages, from any run. */
  attempt: number;
}

export interface ModelReply {
  /** One block for each string. */
  thinking?: string | string[];
  /** Adds a redacted thinking block. Anthropic only. */
  redacted?: boolean;
  text?: string;
  /** A string `input` is sent unchanged, even if it is invalid JSON. */
  calls?: { name: string; input: object | string }[];
  /** The API's own stop reason. Defaults to the one for tool calls or for a finished turn. */
  stop?: string;
  /** The `stop_details` of a refusal. Anthropic only. */
  refusal?: { category: string | null; explanation: string | null };
  /** Responds with this status instead of a stream. `error` adds fields to the body's error object. */
  http?: { status: number; message?: string; headers?: Record<string, string>; error?: object };
  /**
   * After the content and before the stop reason: drop the connection, end the body, send an error
   * event, send something that is not JSON, or send nothing more.
   */
  fault?: "cut" | "end" | "error" | "garbage" | "stall";
  /** Pauses the stream, at the same point as `fault`, until this resolves. */
  pauseUntil?: Promise<unknown>;
  frameDelayMs?: number;
}

/** The response headers are not sent until it resolves. */
export type Script = (conversation: Conversation) => ModelReply | Promise<ModelReply>;

export interface RecordedRequest {
  path: string;
  headers: IncomingHttpHeaders;
  rawBody: string;
  body: Json;
  /** Milliseconds since the epoch. */
  receivedAt: number;
  /** Resolves when the response ends or the client disconnects. */
  closed: Promise<void>;
  /** Unset if the request was rejected. */
  conversation?: Conversation;
  status?: number;
  error?: string;
}

export interface ApiAdapter {
  api: Api;
  /** Throws an `ApiError` for a request that the real API would reject. */
  parseRequest(body: Json, headers: IncomingHttpHeaders): Omit<Conversation, "api" | "attempt">;
  buildFrames(reply: ModelReply, body: Json): string[];
  /** The number of frames from the one with the stop reason to the end of the stream. */
  closingFrameCount: number;
  errorFrame: string;
}

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export class ApiError extends Error {
  status: number;
  headers: Record<string, string>;
  extra: object;

  constructor(status: number, message: string, headers: Record<string, string> = {}, extra: object = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
    this.extra = extra;
  }

  toBody() {
    const type = ERROR_TYPES[this.status] ?? "api_error";
    return { type: "error", error: { type, message: this.message, ...this.extra } };
  }
}

export function validateThat(condition: unknown, message: string): asserts condition {
  if (!condition) throw new ApiError(400, message);
}

/** Splits `text` into token-sized chunks of uneven length. */
export function splitIntoChunks(text: string): string[] {
  return text.match(/\s*\S{1,7}|\s+/gu) ?? [];
}

export function estimateTokens(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}

export function serializeArguments(input: object | string): string {
  return typeof input === "string" ? input : JSON.stringify(input);
}

/** A schema and every schema inside it. */
export function listSubschemas(schema: Json): Json[] {
  const inner = [Object.values(schema.properties ?? {}), schema.items, schema.anyOf, schema.allOf];
  return [schema, ...inner.flat().filter(Boolean).flatMap(listSubschemas)];
}

export function listOptionalParameters(schema: Json): string[] {
  return listSubschemas(schema).flatMap((part) =>
    Object.keys(part.properties ?? {}).filter((name) => !part.required?.includes(name)),
  );
}

export function validateClosedSchema(schema: Json): void {
  for (const part of listSubschemas(schema)) {
    validateThat(
      part.type !== "object" || part.additionalProperties === false,
      "additionalProperties must be false",
    );
  }
}
