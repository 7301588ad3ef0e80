// Counts the billable operations of one drill, for a cost estimate.
import { expectOk, FIX_ACTION, Room, type Site, sampleHypothesis } from "../support/room.ts";
import { type ProbeCounters, queryProbe, withProbes } from "./fixtures.ts";
import { type Metric, runSequentially, sum } from "./metrics.ts";
import { BenchSocket } from "./room-load.ts";

const CHECKS = ["error_timeline", "pool_in_use", "deploy_diff", "flag_states"];
/** How many times each agent reads the room state before each step. */
const READS_PER_STEP = 5;

/** Four people on sockets, each with an agent on HTTP. Returns the number of frames that the room sent. */
async function playDrill(site: Site): Promise<number> {
  const room = await Room.create(site);
  const seats = [
    room.creator,
    ...(await runSequentially(3, (index) => room.addSeat(`Responder ${index + 2}`))),
  ];
  const players = await Promise.all(
    seats.map(async (seat, index) => ({
      ...seat,
      index,
      socket: await BenchSocket.connectToRoom(room, seat.person.token),
    })),
  );
  const forEachPlayer = async (step: (player: (typeof players)[number]) => Promise<unknown>) => {
    for (const player of players) {
      await runSequentially(READS_PER_STEP, () => player.agent.callTool("get_room_state"));
      await step(player);
    }
  };
  await forEachPlayer(async ({ agent, person, index }) => {
    await agent.get("/tools");
    await agent.callTool("join_room");
    await agent.callTool("get_service_status");
    await agent.callTool("query_logs");
    for (const checkId of CHECKS) await agent.callTool("run_check", { checkId });
    await person.get("/observations/o1");
    await agent.callTool("propose_hypothesis", {
      ...sampleHypothesis,
      title: `${sampleHypothesis.title} (${index + 1})`,
      cites: ["o1"],
    });
  });
  await forEachPlayer(async ({ agent, socket, index }) => {
    const nextHypothesisId = `h${((index + 1) % players.length) + 1}`;
    await agent.callTool("counter_hypothesis", {
      hypothesisId: nextHypothesisId,
      evidence: "The timing does not fit",
    });
    await agent.callTool("revise_hypothesis", { hypothesisId: `h${index + 1}`, confidence: 0.6 });
    for (const targetId of ["h1", nextHypothesisId])
      await socket.callTool("vote", { targetId, choice: "yes" });
  });
  const { agent, person } = room.creator;
  const proposal = { hypothesisId: "h1", actionId: FIX_ACTION, blastRadius: "More load on the database" };
  const { mitigationId } = await agent.callTool("propose_mitigation", proposal);
  await forEachPlayer(async ({ socket }) => {
    await socket.callTool("vote", { targetId: mitigationId, choice: "yes" });
    await socket.callTool("explain_vote", { targetId: mitigationId, rationale: "It can be undone" });
  });
  const { approvalId } = await agent.callTool("request_human_confirm", { mitigationId });
  expectOk(await person.decideApproval(approvalId));
  await agent.callTool("apply_mitigation", { actionId: FIX_ACTION });
  await forEachPlayer(({ agent }) => agent.callTool("get_service_status"));
  await person.callTool("end_room");
  for (const player of players)
    await Promise.all([player.person.get("/debrief"), player.person.get("/history")]);
  await Promise.all([person.get("/record"), person.get("/report")]);
  return sum(players.map(({ socket }) => socket.frameCount));
}

export const measureCost = (): Promise<Metric[]> =>
  withProbes(async (site) => {
    const framesSent = await playDrill(site);
    const [room, target] = [await queryProbe(site), await queryProbe(site, "target")];
    const sumCounters = (key: string, label: string, counter: keyof ProbeCounters, unit = ""): Metric => ({
      key,
      label,
      value: room[counter] + target[counter],
      unit,
      detail: `Room ${room[counter]}, World ${target[counter]}`,
    });
    return [
      {
        key: "drillWorkerRequests",
        label: "Worker requests",
        value: room.workerRequests,
        unit: "",
        detail: `Not the page's files, nor ${target.workerRequests} calls to the target Worker`,
      },
      sumCounters("drillObjectRequests", "Object requests", "objectRequests"),
      {
        ...sumCounters("drillAlarms", "Alarms", "alarms"),
        detail: "Played without pauses: a slower drill has more",
      },
      { key: "drillMessagesIn", label: "Socket messages in", value: room.socketMessages, unit: "" },
      { key: "drillMessagesOut", label: "Socket messages out", value: framesSent, unit: "" },
      sumCounters("drillRowsWritten", "Rows written", "rowsWritten"),
      sumCounters("drillStoredBytes", "Stored", "storedBytes", "bytes"),
    ];
  });
