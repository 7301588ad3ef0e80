// npm run build -- [PART...]
import { allParts, buildParts } from "../tooling/build.ts";
import { runScript } from "../tooling/command.ts";

const requestedParts = process.argv.slice(2);
await runScript(() => buildParts(requestedParts.length > 0 ? requestedParts : allParts));
