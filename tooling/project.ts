import { join } from "node:path";

export const projectRoot = join(import.meta.dirname, "..");

/** In deploy order: the room Worker binds to the other two. */
export const workers = ["target", "agent", "room"] as const;
export type Worker = (typeof workers)[number];

export const getWorkerDirectory = (worker: Worker) => `worker-${worker}`;

export const getNpmBinPath = (name: string) => join(projectRoot, "node_modules/.bin", name);
