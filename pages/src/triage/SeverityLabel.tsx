import "./severity.css";
import type { Severity } from "../generated/engine.ts";
import { SEVERITY_LABELS } from "./labels.ts";

/** Uses bars as well as colour, so that it does not depend on colour vision. */
export function SeverityLabel({ severity }: { severity: Severity }) {
  return <span class={`severity is-${severity}`}>{SEVERITY_LABELS[severity]}</span>;
}
