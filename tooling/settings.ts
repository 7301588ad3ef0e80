import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { ScriptError } from "./command.ts";
import { getWorkerDirectory, projectRoot, type Worker, workers } from "./project.ts";

export type Vars = Record<string, string>;
export type Settings = Record<Worker, Vars>;

/** The settings that each Worker receives. docs/deploying.md describes them. */
const settingNames: Record<Worker, { generated: string[]; userSupplied: string[] }> = {
  room: {
    generated: ["TARGET_TOKEN", "ADMIN_SECRET", "SIGNING_KEY"],
    userSupplied: ["PUBLIC_ORIGIN", "ACCESS_CODE", "VISION_ONE_URL", "VISION_ONE_TOKEN"],
  },
  target: { generated: ["TARGET_TOKEN"], userSupplied: [] },
  agent: {
    generated: [],
    userSupplied: [
      "ANTHROPIC_API_KEY",
      "OPENAI_API_KEY",
      "MODEL",
      "MODEL_BASE_URL",
      "MODEL_API",
      "MODEL_EFFORT",
      "MODEL_SILENCE_SECONDS",
    ],
  },
};

export function mapWorkers<T>(getValue: (worker: Worker) => T): Record<Worker, T> {
  return { room: getValue("room"), target: getValue("target"), agent: getValue("agent") };
}

/** Generates the secrets missing from `existing`. Workers that share a secret get the same value. */
export function generateMissingSecrets(existing: Partial<Settings>): Settings {
  const values: Vars = Object.assign({}, ...workers.map((worker) => existing[worker]));
  return mapWorkers((worker) => {
    const missing = settingNames[worker].generated.filter((name) => existing[worker]?.[name] === undefined);
    for (const name of missing) values[name] ??= randomBytes(32).toString("hex");
    return pickVars(values, missing);
  });
}

/** Later layers override earlier ones. */
export function mergeSettings(...layers: Partial<Settings>[]): Settings {
  return mapWorkers((worker) => Object.assign({}, ...layers.map((layer) => layer[worker])));
}

export function readEnvironmentSettings(environment: NodeJS.ProcessEnv): Settings {
  return mapWorkers((worker) => pickVars(environment, settingNames[worker].userSupplied));
}

/** Appends missing secrets to each Worker's `.dev.vars` and returns the files' contents. */
export function ensureLocalSettings(checkout = projectRoot): Settings {
  const getVarsPath = (worker: Worker) => join(checkout, getWorkerDirectory(worker), ".dev.vars");
  const saved = mapWorkers((worker) => readVars(getVarsPath(worker)));
  const added = generateMissingSecrets(saved);
  for (const worker of workers) appendVars(getVarsPath(worker), added[worker]);
  return mergeSettings(saved, added);
}

/**
 * The generated secrets to upload, given the names that each Worker already has. A deployed secret is not
 * replaced, except that a shared one missing from either Worker goes to both, since it cannot be read back.
 */
export function getSecretsToUpload(deployed: Record<Worker, string[]>, saved: Vars): Settings {
  const missing = workers.flatMap((worker) =>
    settingNames[worker].generated.filter((name) => !deployed[worker].includes(name)),
  );
  const values = { ...generateMissingSecrets({}).room, ...saved };
  return mapWorkers((worker) =>
    pickVars(
      values,
      settingNames[worker].generated.filter((name) => missing.includes(name)),
    ),
  );
}

const readTextOrEmpty = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : "");

export const readVars = (file: string) => parseEnv(readTextOrEmpty(file)) as Vars;

export function appendVars(file: string, vars: Vars): void {
  const lines = formatDotenv(vars);
  const separator = /[^\n]$/.test(readTextOrEmpty(file)) ? "\n" : "";
  if (lines) appendFileSync(file, separator + lines, { mode: 0o600 });
}

export function formatDotenv(vars: Vars): string {
  const lines = Object.entries(vars).map(([name, value]) => {
    // The format has no escapes, so the quote character must not occur in the value.
    const quote = ["'", "`"].find((candidate) => !value.includes(candidate));
    if (!quote)
      throw new ScriptError(`${name} cannot hold both ' and \`. Choose a value without one of them.`);
    return `${name}=${quote}${value}${quote}\n`;
  });
  return lines.join("");
}

/**
 * The room Worker compares PUBLIC_ORIGIN with the `Origin` header exactly, so a mismatch rejects every
 * browser.
 */
export function checkPublicOrigin(value: string): void {
  if (URL.parse(value)?.origin !== value || !/^https?:/.test(value)) {
    throw new ScriptError(
      `PUBLIC_ORIGIN is "${value}". Give an origin with no path, like https://drills.example.com.`,
    );
  }
}

function pickVars(source: Record<string, string | undefined>, names: string[]): Vars {
  return Object.fromEntries(names.flatMap((name) => (source[name] ? [[name, source[name]]] : [])));
}
