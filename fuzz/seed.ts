// Fills corpus/ from the project's scenarios, alerts, signed records and mock model server.
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createAnthropicAdapter } from "../tests/support/model-server/anthropic.ts";
import { createOpenAiAdapter } from "../tests/support/model-server/openai.ts";
import { FIX_ACTION, sampleHypothesis, stolenSessionSolution } from "../tooling/client/drill-steps.ts";
import { projectRoot } from "../tooling/project.ts";

type Call = [name: string, args?: object];

const readFiles = (pattern: string) =>
  globSync(join(projectRoot, pattern)).map((path) => readFileSync(path, "utf8"));
const toJsonLines = (values: unknown[]) => values.map((value) => JSON.stringify(value)).join("\n");
const sha256 = (text: string) => createHash("sha256").update(text).digest();

const records = readFiles("tests/fixtures/*/records/*.json");
const logs = records.map((record) => JSON.parse(record).events.slice(1));
const approveCall: Call = ["decide", { approvalId: "a1", decision: "approve" }];
const teamCalls: Call[] = [
  ["query_logs", { window: "1h", filter: "pool", cursor: "1" }],
  ["run_check", { checkId: "pool_in_use" }],
  ["propose_hypothesis", { ...sampleHypothesis, cites: ["o1"], idempotencyKey: "k" }],
  ["propose_mitigation", { hypothesisId: "h1", actionId: FIX_ACTION, blastRadius: "Load" }],
  ["vote", { targetId: "m1", choice: "yes" }],
  ["request_human_confirm", { mitigationId: "m1" }],
  approveCall,
  ["apply_mitigation", { actionId: FIX_ACTION }],
  ["get_room_state", { waitSeconds: "45" }],
];
const coachedCalls: Call[] = [
  ["inspect_artifact", { artifactId: stolenSessionSolution.evidence[0] }],
  ["present_guidance", { message: "Now", language: "en", proposes: { actionId: "revoke_sessions" } }],
  approveCall,
  ["request_hint"],
  ["get_incident", { cursor: "3" }],
];
const actionMetadata = { confidence: 0.9, reason: "Seen" };
const triageCalls: Call[] = [
  ["get_alert", { cursor: "1" }],
  ["propose_ioc_block", { type: "url", value: "hxxps://a[.]example:8/b?c#d", ...actionMetadata }],
  approveCall,
  ["propose_ioc_block", { type: "ip", value: "::ffff:203.0.113.47", ...actionMetadata }],
  ["propose_isolation", { host: "WS-ENG-031", ...actionMetadata }],
];
const encodeCommands = (mode: string, calls: Call[]) =>
  `${mode}\n${toJsonLines(calls.map(([name, args = {}], id) => ({ id: id * 2, name, args })))}`;
const createRpcRequest = (method: string, params = {}) => ({ jsonrpc: "2.0", id: 1, method, params });
const reply = { thinking: "Hmm", text: "Né 🙂", calls: [{ name: "get_alert", input: { cursor: "1" } }] };

function createWebAuthnCeremonies(): string {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const authenticatorData = Buffer.concat([sha256("localhost"), Buffer.from([5, 0, 0, 0, 1])]);
  const createCredentialResponse = (type: string) => {
    const clientData = JSON.stringify({ type, challenge: "challenge", origin: "http://localhost" });
    const parts = {
      clientDataJSON: Buffer.from(clientData),
      authenticatorData,
      publicKey: publicKey.export({ type: "spki", format: "der" }),
      signature: sign("sha256", Buffer.concat([authenticatorData, sha256(clientData)]), privateKey),
    };
    const encoded = Object.entries(parts).map(([name, bytes]) => [name, bytes.toString("base64url")]);
    return { id: "key", response: Object.fromEntries(encoded) };
  };
  return toJsonLines([createCredentialResponse("webauthn.create"), createCredentialResponse("webauthn.get")]);
}

const corpus = {
  alerts: readFiles("scenarios/alerts/*.json"),
  assertions: [createWebAuthnCeremonies()],
  commands: [
    encodeCommands("team", teamCalls),
    encodeCommands("live", teamCalls),
    encodeCommands("coached", coachedCalls),
    encodeCommands("triage", triageCalls),
  ],
  entries: logs.flatMap((log) => {
    const entries = toJsonLines(
      log.map(({ at, actor, command }: never) => ({ at, actor, command, hash: "" })),
    );
    // Mutation rarely produces numbers that overflow, so they are seeded.
    const overflowSeeds = ["at", "atMs", "deeds"].map((key) =>
      entries.replaceAll(new RegExp(`"${key}":\\d+`, "g"), `"${key}":${2n ** 63n - 1n}`),
    );
    return [entries, ...overflowSeeds].flatMap((seed) => [`team\n${seed}`, `live\n${seed}`]);
  }),
  mcp_requests: [
    toJsonLines([
      [createRpcRequest("initialize", { protocolVersion: "2025-03-26" }), createRpcRequest("ping")],
    ]),
    `mcp-protocol-version: 2025-06-18\n\n${toJsonLines([createRpcRequest("tools/list")])}`,
    ...teamCalls.map(
      ([name, args]) =>
        `accept: text/event-stream\nmcp-method: tools/call\nmcp-name: ${name}\n\n${toJsonLines([createRpcRequest("tools/call", { name, arguments: args })])}`,
    ),
  ],
  model_streams: [createAnthropicAdapter(), createOpenAiAdapter()].map((adapter) =>
    adapter
      .buildFrames(reply, { model: "mock", messages: [], stream_options: { include_usage: true } })
      .join(""),
  ),
  records,
  scenarios: readFiles("scenarios/*.toml"),
};

for (const [target, seeds] of Object.entries(corpus)) {
  const directory = join(import.meta.dirname, "corpus", target);
  mkdirSync(directory, { recursive: true });
  for (const [index, seed] of seeds.entries()) writeFileSync(join(directory, `seed-${index}`), seed);
}
