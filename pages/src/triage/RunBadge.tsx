import type { RunStatus } from "../generated/engine.ts";
import { Badge } from "../ui/Panel.tsx";

/** A run stopped by its commander also has status `failed`, so the label is neutral. */
export function RunBadge({ status }: { status: RunStatus }) {
  if (status === "finished") return <Badge icon="check">Finished</Badge>;
  return status === "running" ? (
    <Badge tone="agent">
      <span class="spinner" /> Working
    </Badge>
  ) : (
    <Badge tone="fault" icon="warning">
      Stopped early
    </Badge>
  );
}
