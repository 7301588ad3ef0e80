import type { Health } from "../generated/engine.ts";
import { RequestError } from "./errors.ts";
import { requestJson } from "./http.ts";

/** A 503 response has the same body, and says which Worker is failing. */
export const fetchHealth = () => requestJson<Health>("/api/health", { acceptStatus: 503 });

/** The name of this deployment's model, or null if it uses the rule-based analyst. */
export async function fetchModelName(): Promise<string | null> {
  const { analyst } = await fetchHealth();
  if (analyst) return analyst.kind === "model" ? analyst.name : null;
  throw new RequestError({
    code: "not_configured",
    message: "The analyst is unavailable: its model settings are wrong, or its Worker is not running.",
    recovery: "Correct the agent Worker's settings.",
  });
}
