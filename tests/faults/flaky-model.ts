// The mock model's script: the same three turns for every run, with injected faults.
import { setTimeout as sleep } from "node:timers/promises";
import type { ModelReply, ModelServer, Script } from "../support/model-server.ts";
import type { Counter } from "./counter.ts";
import type { SeededRandom } from "./random.ts";
import type { RuntimeKiller } from "./runtime-killer.ts";

const actionMetadata = { confidence: 1, reason: "Seen in the alert" };
const verdict = { classification: "true_positive", severity: "high", techniques: [], cites: ["o1"] };

/** A sensor observed this address in the first sample alert, so blocking it needs no approval. */
export const AUTO_BLOCKED_IP = "203.0.113.47";

export const TURNS = [
  [{ name: "get_alert", input: {} }],
  [
    { name: "propose_ioc_block", input: { type: "ip", value: AUTO_BLOCKED_IP, ...actionMetadata } },
    { name: "propose_ioc_block", input: { type: "domain", value: "rival-freight.com", ...actionMetadata } },
    { name: "propose_isolation", input: { host: "WS-FIN-014", ...actionMetadata } },
  ],
  [{ name: "submit_verdict", input: { ...verdict, confidence: 1, summary: "Malware" } }],
];

/** `roomIdsByNote` maps the note that a run was started with to its room id. */
export function createFlakyScript(
  model: ModelServer,
  roomIdsByNote: Map<string, string>,
  random: SeededRandom,
  killer: RuntimeKiller,
  counter: Counter,
): Script {
  return ({ turn, userMessages }) => {
    let isOpen = true;
    // Draining `requests` bounds its size. The script runs before the next request is read.
    for (const { closed } of model.requests.splice(0)) void closed.then(() => (isOpen = false));
    const fault = random.pickFault({ slow: 10, cut: 4, end: 3, error: 3, garbage: 3, busy: 4, refusing: 2 });
    if (fault) counter.increment(`model ${fault}`);
    if (fault === "busy" || fault === "refusing") return { http: { status: fault === "busy" ? 529 : 400 } };

    const reply: ModelReply = { thinking: "One step after another.", calls: TURNS[turn] };
    if (fault === "slow") return { ...reply, frameDelayMs: 100 };
    if (fault) return { ...reply, fault };
    const pause = sleep(150).then(() => {
      const roomId = roomIdsByNote.get(userMessages[0]?.split(" ").at(-1) ?? "");
      if (roomId && isOpen) killer.killIfArmed("thinking", roomId);
    });
    return { ...reply, pauseUntil: pause };
  };
}
