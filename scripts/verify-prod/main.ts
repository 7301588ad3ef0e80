// npm run verify:prod -- URL [--short]
import { browserJourney } from "./journeys/browser.ts";
import { coachedJourney } from "./journeys/coached.ts";
import { approvalExpiryJourney, failurePathsJourney } from "./journeys/failure-paths.ts";
import { mcpJourney } from "./journeys/mcp.ts";
import { pagesWorkerJourney } from "./journeys/pages-worker.ts";
import { replayJourney } from "./journeys/replay.ts";
import { teamJourney } from "./journeys/team.ts";
import { triageJourney } from "./journeys/triage.ts";
import { JourneyRunner } from "./runner.ts";

const usage = `Usage: npm run verify:prod -- URL [--short]

Checks a running deployment, in about 70 seconds, and deletes the rooms that it created.
  --short       only the checks that need no waiting
  ADMIN_SECRET  in the environment, bypasses the deployment's quotas
  ACCESS_CODE   in the environment, for a deployment that requires one
Exits with 0 when every check passes, 1 when one fails and 2 when it cannot run.`;

const args = process.argv.slice(2);
const [address, ...extraArgs] = args.filter((arg) => arg !== "--short");
const url = URL.parse(address ?? "");
if (!url?.protocol.startsWith("http") || extraArgs.length > 0) {
  console.error(usage);
  process.exit(args.includes("--help") ? 0 : 2);
}

const { ADMIN_SECRET: adminSecret, ACCESS_CODE: accessCode } = process.env;
const runner = new JourneyRunner({ url: url.origin, adminSecret, accessCode });
const preflightError = await runner.runPreflight();
if (preflightError) {
  console.error(`Cannot check ${url.origin}: ${preflightError}`);
  process.exit(2);
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => runner.cleanUp().finally(() => process.exit(130)));
}

const shortJourneys = [pagesWorkerJourney, coachedJourney, mcpJourney];
await runner.runJourneys(
  args.includes("--short")
    ? shortJourneys
    : [
        ...shortJourneys,
        teamJourney,
        failurePathsJourney,
        replayJourney,
        triageJourney,
        browserJourney,
        approvalExpiryJourney,
      ],
);
await runner.cleanUp();
console.log(`\n${runner.formatSummary()}`);
process.exit(runner.failedCount ? 1 : 0);
