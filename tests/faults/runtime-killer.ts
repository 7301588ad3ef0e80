// Kills the runtime with SIGKILL, at random or at a named kill point. Wrangler then restarts it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Deployment } from "../../tooling/deployment.ts";
import { sendRequest } from "../support/room.ts";
import { retryUntilSuccess } from "./client.ts";
import type { SeededRandom } from "./random.ts";

export const KILL_POINTS = {
  approved: "after an approval, before its action is applied",
  sending: "after a write left the room, before it arrived",
  written: "after a write was carried out, before the room got the response",
  thinking: "in the middle of a model's turn",
};
export type KillPoint = keyof typeof KILL_POINTS;

export interface Kill {
  at: number;
  /** Unset for a random kill. */
  target?: { point: KillPoint; roomId: string };
}

const KILL_POINT_TIMEOUT_MS = 20_000;

export class RuntimeKiller {
  readonly kills: Kill[] = [];
  /** How many times wrangler itself exited and had to be restarted. */
  wranglerExitCount = 0;
  #armed: { point: KillPoint; fire(roomId: string): void } | undefined;

  /** Kills the runtime and returns true if `point` is the armed kill point. */
  killIfArmed(point: KillPoint, roomId: string): boolean {
    const armed = this.#armed;
    if (armed?.point !== point) return false;
    armed.fire(roomId);
    return true;
  }

  /** Cycles through each kill point and then one random kill. */
  async runKills(
    site: Deployment,
    killCount: number,
    random: SeededRandom,
    onKill: (kill: Kill) => void,
  ): Promise<void> {
    const points = [...(Object.keys(KILL_POINTS) as KillPoint[]), undefined];
    while (this.kills.length < killCount) {
      const point = points[this.kills.length % points.length];
      await sleep(200 + random.nextInt(1_500));
      const done = Promise.withResolvers<void>();
      const killRuntime = (target?: Kill["target"]) => {
        this.#armed = undefined;
        clearTimeout(timer);
        const pid = findRuntimePid(site);
        if (pid) {
          process.kill(pid, "SIGKILL");
          const killed = { at: Date.now(), target };
          this.kills.push(killed);
          onKill(killed);
        }
        done.resolve();
      };
      const timer = setTimeout(killRuntime, point ? KILL_POINT_TIMEOUT_MS : 0);
      this.#armed = point && { point, fire: (roomId) => killRuntime({ point, roomId }) };
      await done.promise;
      await this.#waitForRecovery(site);
    }
  }

  #waitForRecovery(site: Deployment): Promise<void> {
    return retryUntilSuccess("the runtime to restart", async () => {
      if (!listDescendants().some(([, , ...args]) => args.includes("--persist-to"))) {
        const logLines = site.readLogs().split("\n");
        console.error(
          logLines
            .filter((line) => !line.includes("[wrangler:info]"))
            .slice(-20)
            .join("\n"),
        );
        this.wranglerExitCount++;
        await site.restart();
      }
      assert.equal((await sendRequest(site, "GET", "/api/health")).status, 200);
    });
  }
}

/** This process's descendants, each as its pid, parent pid and command line. */
function listDescendants(): string[][] {
  const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" });
  const rows = table.split("\n").map((line) => line.trim().split(/\s+/));
  const findDescendants = (parent: string): string[][] =>
    rows.filter(([, ppid]) => ppid === parent).flatMap((row) => [row, ...findDescendants(row[0] ?? "")]);
  return findDescendants(String(process.pid));
}

/** The pid of the workerd that runs the Workers. Wrangler's other workerd listens on the port. */
function findRuntimePid(site: Deployment): number | undefined {
  const portSuffix = `:${new URL(site.url).port}`;
  const found = listDescendants().find(
    ([, , program, ...args]) =>
      program?.endsWith("/workerd") && !args.some((arg) => arg.endsWith(portSuffix)),
  );
  return found && Number(found[0]);
}
