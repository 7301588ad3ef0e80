// Tests the mock model server with the official SDK, and shows that each of its validations can fail.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import type { Json } from "../support/model-server/script.ts";
import { createScript, type ModelReply, startModelServer } from "../support/model-server.ts";

const model = await startModelServer();
after(() => model.stop());
const client = new Anthropic({ baseURL: model.url, apiKey: model.key, maxRetries: 0 });
const sendMessage = (body: Json): Promise<Json> => client.messages.stream(body).finalMessage();

const toolUseReply = {
  thinking: ["Beacons every 60 s.\nTürkçe 日本語 🙂", ""],
  redacted: true,
  text: "Checking the list.",
  calls: [
    { name: "check", input: { value: 'a "quoted" 🙂', confidence: 0.9 } },
    { name: "check", input: {} },
  ],
} satisfies ModelReply;

function createFirstRequest(): Json {
  const input_schema = {
    type: "object",
    properties: { value: { type: "string" } },
    additionalProperties: false,
  };
  return {
    model: "claude-opus-5-6",
    max_tokens: 1000,
    thinking: { type: "adaptive", display: "summarized" },
    system: "You triage alerts.",
    tools: [{ name: "check", description: "Checks.", strict: true, input_schema }],
    messages: [{ role: "user", content: "Triage it." }],
  };
}

async function createSecondRequest(): Promise<Json> {
  model.script = createScript(toolUseReply, { text: "Done." });
  const body = createFirstRequest();
  const { content } = await sendMessage(body);
  const results = content
    .filter((block: Json) => block.type === "tool_use")
    .map(({ id }: Json) => ({ type: "tool_result", tool_use_id: id, content: "listed" }));
  body.messages.push({ role: "assistant", content }, { role: "user", content: results });
  return JSON.parse(JSON.stringify(body));
}

test("the official SDK assembles the scripted message", async () => {
  model.script = createScript(toolUseReply);
  const message = await sendMessage(createFirstRequest());
  assert.deepEqual(
    message.content.map((block: Json) => [block.type, block.thinking ?? block.text ?? block.input]),
    [
      ...toolUseReply.thinking.map((thought) => ["thinking", thought]),
      ["redacted_thinking", undefined],
      ["text", toolUseReply.text],
      ...toolUseReply.calls.map(({ input }) => ["tool_use", input]),
    ],
  );
  assert.equal(message.stop_reason, "tool_use");
  assert.ok(message.usage.input_tokens > 1 && message.usage.output_tokens > 1);
});

test("the history that the SDK sends back is accepted and shown to the script", async () => {
  assert.equal((await sendMessage(await createSecondRequest())).stop_reason, "end_turn");
  const calls = toolUseReply.calls.map((call) => ({ ...call, result: "listed" }));
  assert.deepEqual(model.requests.at(-1)?.conversation?.calls, calls);
});

test("the SDK sees each injected stop reason and fault", async () => {
  model.script = createScript({ stop: "refusal", refusal: { category: "cyber", explanation: null } });
  assert.equal((await sendMessage(createFirstRequest())).stop_details.category, "cyber");
  for (const stop of [
    "max_tokens",
    "pause_turn",
    "model_context_window_exceeded",
    "schema_enforcement_failed",
  ]) {
    model.script = createScript({ text: "So far", stop });
    assert.equal((await sendMessage(createFirstRequest())).stop_reason, stop);
  }
  for (const status of [429, 529]) {
    model.script = createScript({ http: { status } });
    await assert.rejects(sendMessage(createFirstRequest()), { status });
  }
  model.script = createScript({ text: "So far", fault: "error" });
  await assert.rejects(sendMessage(createFirstRequest()), /overloaded_error/);
  for (const fault of ["cut", "end"] as const) {
    model.script = createScript({ text: "So far", fault });
    await assert.rejects(sendMessage(createFirstRequest()));
  }
});

const invalidRequests: [string, RegExp, (body: Json) => unknown][] = [
  ["changed thinking", /cannot be modified/, (body) => (body.messages[1].content[0].thinking += ".")],
  ["a dropped redacted block", /passed back/, (body) => body.messages[1].content.splice(2, 1)],
  ["an edited message", /before a thinking block/, (body) => (body.messages[0].content = "Other.")],
  ["an edited system prompt", /before a thinking block/, (body) => (body.system += " It is noon.")],
  ["a sampling parameter", /temperature/, (body) => (body.temperature = 0)],
  [
    "a bound in a strict schema",
    /maxLength/,
    (body) => (body.tools[0].input_schema.properties.value.maxLength = 9),
  ],
  [
    "an open strict schema",
    /additionalProperties/,
    (body) => delete body.tools[0].input_schema.additionalProperties,
  ],
  ["a forced tool", /tool_choice/, (body) => (body.tool_choice = { type: "any" })],
  ["a missing result", /tool_result/, (body) => body.messages[2].content.pop()],
  ["prefill", /prefill/, (body) => body.messages.push({ role: "assistant", content: "It is" })],
];
for (const [name, message, mutate] of invalidRequests) {
  test(`the mock rejects ${name}`, async () => {
    const body = await createSecondRequest();
    mutate(body);
    await assert.rejects(sendMessage(body), { status: 400, message });
  });
}
