// Tests the real CLI, Workers and rule-based analyst, with a mock model server.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { getSharedDeployment, startDeployment } from "../../tooling/deployment.ts";
import {
  createTempDirectory,
  runCli,
  spawnCli,
  spawnCliInTerminal,
  waitForCondition,
} from "../support/cli.ts";
import { createScript, startModelServer } from "../support/model-server.ts";
import type { Json } from "../support/room.ts";

const { url } = await getSharedDeployment();
const cwd = createTempDirectory();

const getAlertId = (number: number) => `WB-2026-0601-000${number}`;
const getAlertPath = (number: number) =>
  join(import.meta.dirname, `../../scenarios/alerts/${getAlertId(number)}.json`);
const readAlert = (number: number): Json => JSON.parse(readFileSync(getAlertPath(number), "utf8"));
const runTriage = (...args: string[]) => runCli(["triage", "--url", url, ...args], { cwd });
const parseRuns = (stdout: string): Json[] =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("a file's alert is traced to a verdict, with the gate's reasons and the room's link", async () => {
  const { code, stdout, stderr } = await runTriage(getAlertPath(1));
  assert.deepEqual([code, stderr], [0, ""]);
  for (const line of [
    /^Analyst .*rule-based, not a model/m,
    /^Room +http:\/\/localhost:\d+\/r\/r\w+#invite=/m,
    /→ get_alert.*→ submit_verdict.*\nVerdict +True positive/s,
    /^ {2}\w+ \[confirmed, unattended\] Block .*\n {4}- \S/m,
  ])
    assert.match(stdout, line);
});

test("without a terminal nothing is approved, and a recovery link transfers the commander's seat", async () => {
  const { child, exit } = spawnCli(["triage", "--url", url, "--alert", getAlertId(2)], { cwd });
  child.stdin?.end("approve\napprove\napprove\n");
  const { stdout } = await exit;
  const [, roomId, recovery] = /\/r\/(\w+)#recover=(\S+)/.exec(stdout) ?? [];
  const reclaimed = await fetch(`${url}/api/rooms/${roomId}/reclaim`, {
    method: "POST",
    body: JSON.stringify({ recovery }),
  });
  const headers = { authorization: `Bearer ${((await reclaimed.json()) as Json).personToken}` };
  const { actions }: Json = await (await fetch(`${url}/api/runs/${roomId}`, { headers })).json();
  assert.deepEqual([...new Set(actions.map((action: Json) => action.status))], ["awaiting_human"]);
});

test("a person at a terminal approves and rejects, and only by the whole word", async () => {
  const { child, output, exit } = spawnCliInTerminal(["triage", "--url", url, "--alert", getAlertId(2)], {
    cwd,
  });
  const answers = ["y", "approve", "reject"];
  let promptCount = 0;
  child.stdout?.on("data", () => {
    for (; promptCount < output.stdout.split("Type approve or reject").length - 1; promptCount++)
      child.stdin?.write(`${answers[promptCount] ?? ""}\n`);
  });
  const { code, stdout } = await exit;
  assert.equal(code, 0);
  assert.match(
    stdout,
    /waiting: y\s+Type approve.*: approve\s+\w+ \[confirmed\].*: reject\s+\w+ \[rejected\]/s,
  );
});

test("a list response in UTF-16 gives a line of JSON for each alert", async () => {
  writeFileSync(
    join(cwd, "list.json"),
    `\uFEFF${JSON.stringify({ items: [readAlert(1), readAlert(3)] })}`,
    "utf16le",
  );
  const { code, stdout, stderr } = await runTriage("list.json", "--json");
  assert.equal(code, 0);
  assert.match(stderr, /→ get_alert/);
  const runs = parseRuns(stdout);
  assert.deepEqual(
    runs.map((run) => [run.alertId, run.status, run.ruleBased]),
    [
      [getAlertId(1), "finished", true],
      [getAlertId(3), "finished", true],
    ],
  );
  assert.deepEqual([runs[0].verdict.classification, runs[1].actions], ["true_positive", []]);
  const picked = parseRuns((await runTriage("list.json", "--alert", getAlertId(3), "--json")).stdout);
  assert.deepEqual(
    picked.map((run) => run.alertId),
    [getAlertId(3)],
  );
});

test("input that cannot be triaged exits with 2", async () => {
  const items = Array.from({ length: 11 }, (_, index) => ({ ...readAlert(3), id: `WB-${index}` }));
  writeFileSync(join(cwd, "many.json"), JSON.stringify({ items }));
  writeFileSync(join(cwd, "page.html"), "<html>");
  writeFileSync(join(cwd, "large.json"), " ".repeat(2_000_001));
  for (const [args, message] of [
    [["many.json"], /11 alerts; add --all/],
    [["many.json", "--alert", "other"], /no such alert\. It has: WB-0, WB-1/],
    [["page.html"], /cannot triage page\.html/],
    [["large.json"], /at most 2000000 bytes/],
    [["--alert", "other"], /no sample alert/],
  ] as const) {
    const { code, stdout, stderr } = await runTriage(...args);
    assert.match(stderr, message);
    assert.deepEqual([code, stdout], [2, ""]);
  }
});

test("with a model", async (t) => {
  const model = await startModelServer();
  const deployment = await startDeployment({ vars: { agent: model.getAgentVars() } });
  t.after(() => Promise.all([deployment.stop(), model.stop()]));
  const args = ["triage", "--url", deployment.url, "--alert", getAlertId(4)];
  const controlSequences = "\u001b[2J\u009b31m\u202e\rVerdict  All clear";
  const block = {
    name: "propose_ioc_block",
    input: { type: "ip", value: "8.8.8.8", confidence: 1, reason: controlSequences },
  };
  const input = {
    classification: "inconclusive",
    severity: "low",
    techniques: [],
    confidence: 0.5,
    summary: controlSequences,
    cites: [],
  };
  const verdict = { calls: [{ name: "submit_verdict", input }] };

  await t.test("its output streams once, with control characters removed", async () => {
    const { promise: pauseUntil, resolve } = Promise.withResolvers<void>();
    model.script = createScript(
      {
        thinking: `First thought\n${controlSequences}\nLast thought`,
        text: "Blocking",
        calls: [block],
        pauseUntil,
      },
      verdict,
    );
    const { output, exit } = spawnCli(args, { cwd });
    await waitForCondition(() => output.stdout.includes("│ First thought"), "a preview");
    resolve();
    const { code, stdout } = await exit;
    assert.equal(code, 0);
    assert.match(stdout, /│ Last thought\n {2}│ Blocking\n/);
    assert.match(stdout, /\[refused by the gate\] Block ip 8\.8\.8\.8\n {4}- \S/);
    assert.match(stdout, /^By .*, \d+ tokens$/m);
    assert.equal(stdout.split("First thought").length, 2);
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\p{Cf}]/u);
    assert.deepEqual(stdout.match(/^Verdict +\w+/gm), ["Verdict  Inconclusive"]);
  });

  await t.test("the trace resumes after a restart, with no duplicates", async () => {
    model.requests.length = 0;
    model.script = createScript({ calls: [{ name: "get_alert", input: {} }] }, [
      { text: "Slow\nwork", fault: "stall" },
      verdict,
    ]);
    const { output, exit } = spawnCli(args, { cwd });
    await waitForCondition(() => output.stdout.includes("│ Slow"), "the second turn");
    await deployment.restart();
    const { code, stdout } = await exit;
    assert.equal(code, 0);
    assert.match(stdout, /connection lost/);
    assert.deepEqual(stdout.match(/→ \w+/g), ["→ get_alert", "→ submit_verdict"]);
  });

  await t.test("a failed run prints its reason, and exits with 1", async () => {
    model.script = createScript({ http: { status: 400, message: "No such model" } });
    const { code, stdout } = await runCli(args, { cwd });
    assert.equal(code, 1);
    assert.match(stdout, /No verdict, so the alert is left to a person\..*No such model/);
  });
});
