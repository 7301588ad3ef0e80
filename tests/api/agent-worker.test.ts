// The agent Worker under wrangler, with a mock model server.
import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Deployment, startDeployment } from "../../tooling/deployment.ts";
import { createConversation, defineTool, getPreviewText, readJsonLines } from "../support/agent-client.ts";
import { createScript, type ModelReply, startModelServer } from "../support/model-server.ts";

const model = await startModelServer();
after(() => model.stop());
beforeEach(() => void model.requests.splice(0));

const checkReply = {
  thinking: "Beacons every 60 s. Türkçe 日本語 🙂",
  redacted: true,
  text: "Checking both.",
  calls: [
    { name: "check", input: { value: "203.0.113.9", cursor: "a" } },
    { name: "check", input: { value: "evil.example" } },
  ],
} satisfies ModelReply;
const concludeReply = {
  thinking: "",
  calls: [{ name: "conclude", input: { confidence: 0.9 } }],
} satisfies ModelReply;
const toolResults = { results: [{ content: '{"ok":true}' }, { content: '{"ok":false}', isError: true }] };
const retryImmediately = { "retry-after-ms": "0" };

/** Starts a deployment for the enclosing suite. */
function setUpAgentWorker(vars: Record<string, string>) {
  const agent = {} as Deployment;
  before(
    async () =>
      void Object.assign(agent, await startDeployment({ entrypoint: "agent", vars: { agent: vars } })),
  );
  after(() => agent.stop());
  return agent;
}

async function getStatusAndCode(pendingResponse: Promise<Response>) {
  const response = await pendingResponse;
  return `${response.status} ${(await response.json()).error.code}`;
}

/** Scripts a turn that pauses before its stop reason. Returns the function that resumes it. */
function scriptPausedTurn() {
  const { promise: pauseUntil, resolve: release } = Promise.withResolvers<void>();
  model.script = createScript([{ ...checkReply, pauseUntil }, checkReply], concludeReply);
  return release;
}

function defineApiTests(agent: Deployment, name: string) {
  test(`${name} handles tool calls, a turn with no verdict and a reminder`, async () => {
    assert.deepEqual(await (await fetch(`${agent.url}/health`)).json(), { analyst: { kind: "model", name } });
    model.script = createScript(checkReply, { thinking: "Enough.", text: "It is malware." }, concludeReply);
    const conversation = createConversation(agent.url);
    const { lines, last: first } = await conversation.requestTurn();
    assert.deepEqual(
      [getPreviewText(lines, "thinking"), getPreviewText(lines, "text")],
      [checkReply.thinking, checkReply.text],
    );
    assert.deepEqual(first, {
      type: "turn",
      number: 0,
      thoughts: [checkReply.thinking],
      text: checkReply.text,
      calls: checkReply.calls,
      stop: "tool_use",
      usage: first.usage,
      analyst: { kind: "model", name },
    });
    const { last: second } = await conversation.requestTurn(1, toolResults);
    assert.deepEqual([second.stop, second.calls], ["end_turn", []]);
    assert.equal(await getStatusAndCode(conversation.postTurn(2, {})), "400 invalid_input");
    const { last: third } = await conversation.requestTurn(2, { nudge: "Conclude." });
    assert.deepEqual([third.calls, third.thoughts], [concludeReply.calls, []]);
    for (const count of ["inputTokens", "outputTokens"]) {
      assert.ok(0 < first.usage[count] && first.usage[count] < second.usage[count]);
    }
    const received = model.requests.at(-1)?.conversation;
    assert.deepEqual(received?.userMessages, [conversation.id, "Conclude."]);
    assert.deepEqual(
      received?.calls.map((call) => call.result),
      ['{"ok":true}', '{"ok":false}'],
    );
    const [, earlier, later] = model.requests.map(({ rawBody }) => rawBody);
    assert.ok(later?.startsWith(earlier?.slice(0, -"]}".length) ?? "none"), "each request extends the last");
  });

  test(`${name} is retried after each kind of broken stream`, async () => {
    const faults = ["cut", "end", "error", "garbage"] as const;
    model.script = ({ userMessages, attempt }) =>
      attempt === 0 ? { ...concludeReply, text: "Never mind.", fault: userMessages[0] as "cut" } : checkReply;
    const replies = await Promise.all(
      faults.map((message) => createConversation(agent.url, { message }).requestTurn()),
    );
    const reasons = [/cut short/, /cut short/, /Overloaded/, /could not be read/];
    for (const [index, { lines, last, voids }] of replies.entries()) {
      assert.equal(voids.length, 1);
      assert.match(voids[0].reason, reasons[index] as RegExp);
      assert.deepEqual([getPreviewText(lines, "text"), last.calls], [checkReply.text, checkReply.calls]);
    }
  });
}

describe("the Anthropic API", () => {
  const agent = setUpAgentWorker(model.getAgentVars());
  defineApiTests(agent, "claude-opus-5-6");

  test("requests ask for summarised thinking, effort, strict tools and caching", async () => {
    model.script = createScript(checkReply, concludeReply);
    const conversation = createConversation(agent.url, { system: "A prompt not seen before." });
    await conversation.requestTurn();
    const { usage } = (await conversation.requestTurn(1, toolResults)).last;
    assert.ok(usage.cacheWriteTokens > 0 && usage.cacheReadTokens === usage.cacheWriteTokens);
    const { body, headers } = model.requests[1] ?? assert.fail();
    assert.equal(headers["anthropic-version"], "2026-10-21");
    assert.deepEqual(body.thinking, { type: "adaptive", display: "summarized" });
    assert.deepEqual(body.output_config, { effort: "high" });
    assert.equal(body.tools[1].strict, true);
    assert.equal(body.tools[1].input_schema.properties.confidence.description, "Minimum: 0. Maximum: 1.");
    assert.equal(body.messages[2].content[1].is_error, true);
  });

  test("tools too many or too complex for strict mode still work", async () => {
    const tools = Array.from({ length: 25 }, (_, n) => defineTool(`t${n}`, { a: { type: "string" } }, []));
    model.script = (received) =>
      received.tools.some(({ strict }) => strict)
        ? { http: { status: 400, message: "The compiled grammar is too large" } }
        : checkReply;
    const conversation = createConversation(agent.url, { tools, purpose: "drill" });
    assert.equal((await conversation.requestTurn()).voids.length, 1);
    const { last, voids } = await conversation.requestTurn(1, toolResults);
    assert.deepEqual([last.type, voids], ["turn", []]);
  });

  test("429 and 529 are retried after their delay", async () => {
    const limited = { http: { status: 429, headers: { "retry-after": "0.3" } } };
    model.script = createScript([limited, { http: { status: 529, headers: retryImmediately } }, checkReply]);
    const { last, voids } = await createConversation(agent.url).requestTurn();
    assert.deepEqual([last.type, ...voids.map((line) => line.waitMs)], ["turn", 300, 0]);
    assert.ok((model.requests[1]?.receivedAt ?? 0) - (model.requests[0]?.receivedAt ?? 0) >= 290);
  });

  test("a paused turn is continued, and a truncated one is retried with a higher max_tokens", async () => {
    model.script = createScript(
      { thinking: "First.", text: "So far.", stop: "pause_turn" },
      [{ calls: [{ name: "check", input: '{"val' }], stop: "max_tokens" }, checkReply],
      concludeReply,
    );
    const conversation = createConversation(agent.url);
    const { last } = await conversation.requestTurn();
    assert.deepEqual([last.thoughts, last.calls], [["First.", checkReply.thinking], checkReply.calls]);
    assert.deepEqual(
      model.requests.map(({ body }) => body.max_tokens),
      [16_000, 16_000, 64_000],
    );
    assert.deepEqual((await conversation.requestTurn(1, toolResults)).last.calls, concludeReply.calls);
  });

  const spendLimitError = { details: { error_code: "enforced_spend_limit_reached" } };
  const failures: [ModelReply, code: string, reason: RegExp, requests: number][] = [
    [
      { ...checkReply, stop: "refusal", refusal: { category: "cyber", explanation: null } },
      "refused",
      /cyber/,
      1,
    ],
    [{ ...checkReply, stop: "model_context_window_exceeded" }, "too_long", /context is full/, 1],
    [{ ...checkReply, stop: "max_tokens" }, "too_long", /output limit/, 2],
    [{ ...checkReply, stop: "schema_enforcement_failed" }, "unavailable", /schema/, 6],
    [{ text: "More.", stop: "pause_turn" }, "unavailable", /interrupted/, 6],
    [{ http: { status: 529, headers: retryImmediately } }, "unavailable", /overloaded/, 6],
    [{ http: { status: 429, error: spendLimitError } }, "rejected", /spending limit/, 1],
    [{ http: { status: 429, headers: { "retry-after": "3600" } } }, "time_cap", /3600 s/, 1],
    [{ http: { status: 307, headers: { location: `${model.url}/moved` } } }, "rejected", /redirect/, 1],
    [{ http: { status: 200 } }, "rejected", /did not answer with a stream/, 1],
    [{ http: { status: 401, message: `Bad key ${model.key}` } }, "rejected", /accept the model key/, 1],
    [{ http: { status: 400, message: `Bad header ${model.key}` } }, "rejected", /Bad header \[key\]/, 1],
  ];
  for (const [reply, code, reason, requestCount] of failures) {
    test(`a turn fails permanently, with its reason: ${reason.source}`, async () => {
      model.script = () => reply;
      const conversation = createConversation(agent.url);
      const { last, lines } = await conversation.requestTurn();
      assert.equal(last.code, code);
      assert.match(last.reason, reason);
      assert.deepEqual((await conversation.requestTurn()).lines, [last]);
      assert.equal(await getStatusAndCode(conversation.postTurn(1, { nudge: "Go on." })), "409 out_of_order");
      assert.equal(model.requests.length, requestCount);
      assert.ok(!`${JSON.stringify(lines)}${agent.readLogs()}`.includes(model.key));
    });
  }

  test("turns, tokens and time are capped", async () => {
    model.script = createScript(checkReply, concludeReply);
    for (const [caps, code] of [
      [{ turns: 1 }, "turn_cap"],
      [{ tokens: 50 }, "token_cap"],
    ] as const) {
      const conversation = createConversation(agent.url, { caps });
      const { usage } = (await conversation.requestTurn()).last;
      const { last } = await conversation.requestTurn(1, toolResults);
      assert.deepEqual([last.code, last.usage], [code, usage]);
    }
    assert.equal(model.requests.length, 2);
    model.script = createScript({ text: "word ".repeat(5000), frameDelayMs: 50 });
    assert.equal(
      (await createConversation(agent.url, { caps: { seconds: 1 } }).requestTurn()).last.code,
      "time_cap",
    );
    await model.requests[2]?.closed;
  });

  test("previews arrive before the turn ends, and concurrent callers share one request", async () => {
    const release = scriptPausedTurn();
    const conversation = createConversation(agent.url);
    const early = Promise.all([
      conversation.requestTurn(),
      conversation.requestTurn(),
      conversation.requestTurn(),
    ]);
    for await (const line of readJsonLines(await conversation.postTurn(0))) if (line.type === "text") break;
    const late = readJsonLines(await conversation.postTurn(0));
    assert.deepEqual((await late.next()).value, { type: "thinking", text: checkReply.thinking });
    assert.equal(await getStatusAndCode(conversation.postTurn(1, toolResults)), "409 out_of_order");
    release();
    const last = (await Array.fromAsync(late)).at(-1);
    assert.deepEqual(last.calls, checkReply.calls);
    for (const reply of await early) assert.deepEqual(reply.last, last);
    assert.equal(model.requests.length, 1);
  });

  test("a turn continues when its caller disconnects", async () => {
    const release = scriptPausedTurn();
    const conversation = createConversation(agent.url);
    const abortController = new AbortController();
    await (await conversation.postTurn(0, conversation.openingRequest, abortController.signal)).body
      ?.getReader()
      .read();
    abortController.abort();
    await sleep(200);
    release();
    await model.requests[0]?.closed;
    assert.deepEqual((await conversation.requestTurn()).last.calls, checkReply.calls);
    assert.equal(model.requests.length, 1);
  });

  test("after a kill, a finished turn is replayed and an unfinished one is retried", async () => {
    model.script = createScript(checkReply, [{ text: "Lost.", fault: "stall" }, concludeReply]);
    const conversation = createConversation(agent.url);
    const { last } = await conversation.requestTurn();
    await (await conversation.postTurn(1, toolResults)).body?.getReader().read();
    await agent.restart();
    assert.deepEqual((await conversation.requestTurn(0, {})).lines, [last]);
    assert.deepEqual((await conversation.requestTurn(1, {})).last.calls, concludeReply.calls);
    assert.equal(model.requests.length, 3);
    assert.equal(model.requests[2]?.rawBody, model.requests[1]?.rawBody);
  });

  test("deleting aborts the turn and the model request, and erases the conversation", async () => {
    scriptPausedTurn();
    const conversation = createConversation(agent.url);
    const lines = readJsonLines(await conversation.postTurn(0));
    await lines.next();
    assert.equal((await conversation.remove()).status, 204);
    assert.equal((await Array.fromAsync(lines)).at(-1).code, "deleted");
    await model.requests[0]?.closed;
    assert.equal(await getStatusAndCode(conversation.postTurn(1, toolResults)), "404 not_found");
    assert.deepEqual((await conversation.requestTurn()).last.calls, checkReply.calls);
  });

  test("an idle conversation expires", async () => {
    model.script = createScript(checkReply);
    const conversation = createConversation(agent.url, { caps: { idleSeconds: 1 } });
    await conversation.requestTurn();
    while ((await getStatusAndCode(conversation.postTurn(9, {}))) === "409 out_of_order") await sleep(100);
    assert.equal(await getStatusAndCode(conversation.postTurn(1, toolResults)), "404 not_found");
  });

  test("an invalid turn request is rejected and changes nothing", async () => {
    model.script = createScript(checkReply, concludeReply);
    const conversation = createConversation(agent.url);
    const createOpening = (overrides: object) => ({
      opening: { ...conversation.openingRequest.opening, ...overrides },
    });
    for (const body of [
      {},
      { extra: 1 },
      createOpening({ caps: { turns: 0 } }),
      createOpening({ tools: [] }),
    ]) {
      assert.equal(await getStatusAndCode(conversation.postTurn(0, body)), "400 invalid_input");
    }
    assert.equal(await getStatusAndCode(conversation.postTurn("first")), "400 invalid_input");
    assert.equal(
      await getStatusAndCode(conversation.postTurn(0, createOpening({ message: "x".repeat(512 * 1024) }))),
      "413 too_large",
    );
    await conversation.requestTurn();
    for (const body of [
      { results: [{ content: "one" }] },
      { ...conversation.openingRequest, ...toolResults },
      { ...toolResults, nudge: " " },
    ]) {
      assert.equal(await getStatusAndCode(conversation.postTurn(1, body)), "400 invalid_input");
    }
    assert.deepEqual((await conversation.requestTurn(1, toolResults)).last.calls, concludeReply.calls);
  });
});

describe("another model and effort", () => {
  const agent = setUpAgentWorker({ ...model.getAgentVars(), MODEL: "claude-opus-4-8", MODEL_EFFORT: "low" });
  defineApiTests(agent, "claude-opus-4-8");
  test("the effort is forwarded", async () => {
    await createConversation(agent.url).requestTurn();
    assert.deepEqual(model.requests[0]?.body.output_config, { effort: "low" });
  });
});

describe("an OpenAI-compatible server with no key", () => {
  const agent = setUpAgentWorker({
    MODEL_BASE_URL: `${model.url}/v1`,
    MODEL: "small",
    MODEL_SILENCE_SECONDS: "2",
  });
  defineApiTests(agent, "small");

  test("an idle timeout before or during a response aborts the request and retries it", async () => {
    model.script = ({ userMessages, attempt }) => {
      if (attempt > 0) return checkReply;
      return userMessages[0] === "before" ? new Promise(() => {}) : { text: "Hm", fault: "stall" };
    };
    const pendingTurns = ["before", "during"].map((message) =>
      createConversation(agent.url, { message }).requestTurn(),
    );
    for (const { last, voids } of await Promise.all(pendingTurns)) {
      assert.deepEqual([voids[0].reason, last.calls], ["The model went silent.", checkReply.calls]);
    }
    await Promise.all(model.requests.map(({ closed }) => closed));
  });
});

describe("no model", () => {
  const agent = setUpAgentWorker({});
  const toToolResults = (data: object) => ({
    results: [{ content: JSON.stringify({ ok: true, stateVersion: 0, data }) }],
  });

  test("the rule-based analyst reads every page, gives a verdict and identifies itself", async () => {
    const analyst = { kind: "rule_based" };
    assert.deepEqual(await (await fetch(`${agent.url}/health`)).json(), { analyst });
    const alert = {
      id: "WB-1",
      title: { untrusted: "Odd sign-in" },
      description: { untrusted: "" },
      severity: "low",
      score: 20,
      createdAt: "2026-06-01T09:00:00Z",
      observationCount: 2,
      omitted: 0,
      omittedContext: 0,
    };
    const createHost = (id: string) => ({
      id,
      kind: "entity",
      name: "host",
      value: { untrusted: `host-${id}` },
    });
    const conversation = createConversation(agent.url);
    const { last: first } = await conversation.requestTurn();
    assert.deepEqual(
      [first.analyst, first.calls[0].name, first.usage.outputTokens],
      [analyst, "get_alert", 0],
    );
    const { last: second } = await conversation.requestTurn(
      1,
      toToolResults({ alert, observations: [createHost("o1")], cursor: "o2" }),
    );
    assert.deepEqual(second.calls, [{ name: "get_alert", input: { cursor: "o2" } }]);
    const { last: third } = await conversation.requestTurn(
      2,
      toToolResults({ observations: [createHost("o2")] }),
    );
    assert.deepEqual(
      [third.calls[0].name, third.calls[0].input.classification],
      ["submit_verdict", "inconclusive"],
    );
    assert.doesNotMatch(third.calls[0].input.summary, /could not read/);
    assert.equal((await conversation.requestTurn(3, toToolResults({}))).last.stop, "end_turn");
  });

  test("its turns are capped too", async () => {
    const conversation = createConversation(agent.url, { caps: { turns: 1 } });
    await conversation.requestTurn();
    assert.equal((await conversation.requestTurn(1, toToolResults({}))).last.code, "turn_cap");
  });

  test("a drill fails and names the missing setting", async () => {
    const { last } = await createConversation(agent.url, { purpose: "drill" }).requestTurn();
    assert.equal(last.code, "not_configured");
    assert.match(last.reason, /needs a model.*ANTHROPIC_API_KEY/);
  });
});

describe("invalid settings", () => {
  const agent = setUpAgentWorker({ ...model.getAgentVars(), MODEL_EFFORT: "huge" });
  test("are reported, with no silent fallback to the rule-based analyst", async () => {
    assert.equal(await getStatusAndCode(fetch(`${agent.url}/health`)), "503 not_configured");
    const { last } = await createConversation(agent.url).requestTurn();
    assert.equal(last.code, "not_configured");
    assert.match(last.reason, /MODEL_EFFORT/);
  });
});
