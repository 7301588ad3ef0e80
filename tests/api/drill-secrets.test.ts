import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import {
  approveAndApply,
  assertApiError,
  type Json,
  Room,
  type RoomClient,
  sendRequest,
} from "../support/room.ts";

const site = await getSharedDeployment();

/** Everything that a seat or a spectator can read from a room that has not ended. */
async function collectVisibleOutput(room: Room, mode: "team" | "coached"): Promise<string> {
  const { person, agent } = room.creator;
  const socket = await person.openSocket();
  const outputs: unknown[] = [await agent.get("/tools")];
  const [stateTool, evidenceTool, evidenceParameter] =
    mode === "team"
      ? ["get_room_state", "run_check", "checkId"]
      : ["get_incident", "run_diagnostic", "diagnosticId"];
  outputs.push(
    await agent.tryCallTool(evidenceTool, { [evidenceParameter]: "nope" }),
    await person.tryCallTool("fire_event", { eventId: "nope" }),
  );
  const findUnreadEvidence = () => socket.view.situation?.evidence.find(({ observation }) => !observation);
  for (let evidence = findUnreadEvidence(); evidence; evidence = findUnreadEvidence()) {
    const { data } = await socket.tryCallTool(evidenceTool, { [evidenceParameter]: evidence.id });
    outputs.push(await agent.get(`/observations/${data.observationId}`));
  }
  outputs.push(await agent.fetchAllPages(stateTool));

  const action = socket.view.incident?.actions.find(
    ({ closes, targets, defaultTarget }) => !closes && (targets.length === 0 || defaultTarget),
  );
  assert.ok(action);
  // Paused, so that the action cannot end the drill if it happens to be the fix.
  await person.callTool("pause_clock");
  if (mode === "team")
    outputs.push(await approveAndApply(room, action.id), await agent.callTool("get_service_status"));
  else outputs.push(await person.callTool("take_response_action", { actionId: action.id }));
  outputs.push(await agent.fetchAllPages(stateTool));

  const clients: RoomClient[] = [person, await room.addSpectator()];
  for (const client of clients) {
    for (const path of ["", "/settings", "/report", "/report?format=json"])
      outputs.push((await client.send("GET", path)).text);
    for (const path of ["/debrief", "/history", "/record"])
      outputs.push(assertApiError(await client.send("GET", path), "not_ended"));
    outputs.push(assertApiError(await client.send("GET", "/answer"), "forbidden"));
  }
  for (const [path, body] of [
    ["/fork", { seq: 1 }],
    ["/again", {}],
  ] as const)
    outputs.push(assertApiError(await person.send("POST", path, body), "not_ended"));
  socket.close();
  return [
    ...socket.frames,
    ...outputs.map((output) => (typeof output === "string" ? output : JSON.stringify(output))),
  ].join("\n");
}

/** Removes the backslashes that JSON and Markdown add. */
const stripEscapes = (text: string) => text.replaceAll("\\", "");

describe("the answer stays on the server until the end", { concurrency: true }, () => {
  for (const scenario of ["storefront-outage", "stolen-session"])
    for (const mode of ["team", "coached"] as const)
      test(`${scenario} in ${mode} mode, on a secret seed`, async () => {
        const room = await Room.create(site, { scenario, mode, seed: undefined, clock: "live" });
        const outputs = stripEscapes(await collectVisibleOutput(room, mode));
        const { person } = room.creator;
        await person.callTool("end_room");
        const debrief = await person.get("/debrief");
        assert.equal(debrief.seedChosen, false);
        const unlearned = debrief.truths.filter(({ learnedMs }: Json) => learnedMs === null);
        const secrets = [
          debrief.seed,
          debrief.variant,
          debrief.cause,
          debrief.lesson,
          debrief.endingText,
          ...debrief.way,
        ];
        const report = stripEscapes(JSON.stringify(await person.get("/report?format=json")));
        for (const secret of [...secrets, ...unlearned.map(({ text }: Json) => text)].map(String)) {
          assert.ok(report.includes(secret), `the search would not find ${secret}`);
          assert.ok(!outputs.includes(secret), `seed ${debrief.seed} shows: ${secret}`);
        }
        assert.doesNotMatch(outputs, /"(seed|salt|variant|score|points|harm|keyEvidence)":[^n]/);
      });

  test("the scenario list does not reveal a root cause", async () => {
    const { text } = await sendRequest(site, "GET", "/api/scenarios");
    assert.doesNotMatch(text, /starved-pool|stolen-cookie|"cause"/);
  });
});
