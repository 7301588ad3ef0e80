// A mock of a hosted model, on loopback. It implements the Anthropic Messages API and OpenAI-compatible chat
// completions, rejects the requests that their documentation says they reject, and replies from a script.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { createAnthropicAdapter } from "./model-server/anthropic.ts";
import { createOpenAiAdapter } from "./model-server/openai.ts";
import {
  type Api,
  type ApiAdapter,
  ApiError,
  type ModelReply,
  type RecordedRequest,
  type Script,
} from "./model-server/script.ts";

export type { Api, Conversation, ModelReply, RecordedRequest, Script } from "./model-server/script.ts";

export interface ModelServer {
  url: string;
  key: string;
  /** May be replaced at any time. */
  script: Script;
  /** Every request so far, including rejected ones. Emptying it also resets the attempt count. */
  requests: RecordedRequest[];
  /** The agent Worker's settings for this server. */
  getAgentVars(api?: Api): Record<string, string>;
  stop(): Promise<void>;
}

/** Returns `replies[turn]`. An inner list is indexed by attempt, and its last item repeats. */
export function createScript(...replies: (ModelReply | ModelReply[])[]): Script {
  return ({ turn, attempt }) => {
    const attempts = [replies[turn] ?? []].flat();
    return attempts[attempt] ?? attempts.at(-1) ?? { text: "I have nothing to add." };
  };
}

export async function startModelServer(script: Script = createScript()): Promise<ModelServer> {
  const adapters: Record<string, ApiAdapter> = {
    "/v1/messages": createAnthropicAdapter(),
    "/v1/chat/completions": createOpenAiAdapter(),
  };

  async function handleRequest(request: IncomingMessage, response: ServerResponse, record: RecordedRequest) {
    const adapter = request.method === "POST" ? adapters[record.path] : undefined;
    if (!adapter) throw new ApiError(404, "Not found");
    record.rawBody = await text(request);
    const providedKey = request.headers.authorization?.replace("Bearer ", "") ?? request.headers["x-api-key"];
    // A local OpenAI-compatible server needs no key.
    if (providedKey !== model.key && (providedKey || adapter.api === "anthropic")) {
      throw new ApiError(401, `Incorrect API key provided: ${providedKey}`);
    }
    try {
      record.body = JSON.parse(record.rawBody);
    } catch {
      throw new ApiError(400, "The request body is not valid JSON");
    }
    const hasSameMessages = ({ conversation, body }: RecordedRequest) =>
      conversation && isDeepStrictEqual(body.messages, record.body.messages);
    const attempt = model.requests.filter(hasSameMessages).length;
    const conversation = { ...adapter.parseRequest(record.body, request.headers), api: adapter.api, attempt };
    record.conversation = conversation;
    const reply = await model.script(conversation);
    if (reply.http) {
      const { status, message = "Injected failure", headers, error } = reply.http;
      throw new ApiError(status, message, headers, error);
    }
    record.status = 200;
    response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" });
    await streamFrames(adapter.buildFrames(reply, record.body), reply, adapter, response);
  }

  const server = createServer((request, response) => {
    const record: RecordedRequest = {
      path: request.url ?? "",
      headers: request.headers,
      rawBody: "",
      body: {},
      receivedAt: Date.now(),
      closed: once(response, "close").then(() => {}),
    };
    model.requests.push(record);
    handleRequest(request, response, record).catch((cause: unknown) => {
      // Marked non-retryable, so that a bug in a script fails its test immediately.
      const failure =
        cause instanceof ApiError ? cause : new ApiError(500, `${cause}`, { "x-should-retry": "false" });
      if (response.headersSent) return void response.destroy();
      record.status = failure.status;
      record.error = failure.message;
      response.writeHead(failure.status, { "content-type": "application/json", ...failure.headers });
      response.end(JSON.stringify(failure.toBody()));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();

  const model: ModelServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    key: `mock-${randomBytes(12).toString("hex")}`,
    script,
    requests: [],
    getAgentVars: (api = "anthropic"): Record<string, string> =>
      api === "anthropic"
        ? { MODEL_API: api, MODEL_BASE_URL: model.url, ANTHROPIC_API_KEY: model.key }
        : { MODEL_API: api, MODEL_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: model.key, MODEL: "mock" },
    async stop() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
  return model;
}

async function streamFrames(
  frames: string[],
  reply: ModelReply,
  adapter: ApiAdapter,
  response: ServerResponse,
) {
  // Just before the frame that carries the stop reason, so all the content has been previewed.
  const faultIndex = frames.length - adapter.closingFrameCount;
  for (const [index, frame] of frames.entries()) {
    if (index === faultIndex) {
      await reply.pauseUntil;
      if (reply.fault === "stall") return;
      if (reply.fault === "cut") return void response.destroy();
      if (reply.fault === "end") return void response.end();
      if (reply.fault === "error") return void response.end(adapter.errorFrame);
      if (reply.fault === "garbage") return void response.end("data: {not json\n\n");
    }
    if (response.destroyed) return;
    await new Promise((flushed) => response.write(frame, flushed));
    if (reply.frameDelayMs) await sleep(reply.frameDelayMs);
  }
  response.end();
}
