// Calls the agent Worker as the room Worker does.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import type { Json } from "./model-server/script.ts";

export function defineTool(name: string, properties: object, required = Object.keys(properties)) {
  return {
    name,
    description: `Does ${name}.`,
    inputSchema: { type: "object", properties, required, additionalProperties: false },
    annotations: { readOnlyHint: false, untrustedContentHint: false, consequentialHint: false },
  };
}

const tools = [
  defineTool("check", { value: { type: "string", maxLength: 200 }, cursor: { type: "string" } }, ["value"]),
  defineTool("conclude", { confidence: { type: "number", minimum: 0, maximum: 1 } }),
];

export async function* readJsonLines(response: Response): AsyncGenerator<Json> {
  if (response.status !== 200) assert.fail(`${response.status} ${await response.text()}`);
  const input = Readable.fromWeb(response.body as ReadableStream);
  for await (const line of createInterface({ input })) yield JSON.parse(line);
}

/** The preview text of one `type` after the last `void` line. */
export function getPreviewText(lines: Json[], type: "thinking" | "text"): string {
  const currentLines = lines.slice(lines.findLastIndex((line) => line.type === "void") + 1);
  return currentLines.flatMap((line) => (line.type === type ? line.text : [])).join("");
}

export function createConversation(url: string, overrides: object = {}) {
  const id = randomUUID();
  const openingRequest = {
    opening: { purpose: "triage", system: "You triage.", tools, message: id, ...overrides },
  };
  const postTurn = (
    turn: number | string,
    body: object = openingRequest,
    signal: AbortSignal | null = null,
  ) =>
    fetch(`${url}/conversations/${id}/turns/${turn}`, { method: "POST", body: JSON.stringify(body), signal });
  return {
    id,
    openingRequest,
    postTurn,
    remove: () => fetch(`${url}/conversations/${id}`, { method: "DELETE" }),
    /** Reads the whole response, and asserts that it ends in exactly one turn or failure. */
    async requestTurn(turn = 0, body: object = openingRequest) {
      const lines = await Array.fromAsync(readJsonLines(await postTurn(turn, body)));
      const last = lines.at(-1);
      assert.deepEqual(
        lines.filter(({ type }) => type === "turn" || type === "failure"),
        [last],
      );
      return { lines, last, voids: lines.filter(({ type }) => type === "void") };
    },
  };
}
