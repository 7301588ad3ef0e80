import { lazyComponent } from "../ui/lazy.tsx";
import { EmptyState } from "../ui/States.tsx";
import { useRun } from "./run.ts";

const Replay = lazyComponent(async () => (await import("../replay/Replay.tsx")).Replay);

/** Omits this run's actions: the alert is a snapshot, and cannot show whether they stopped the attacker. */
export function KillChain() {
  const { killChain } = useRun().alert;
  if (!killChain.network.nodes.length)
    return <EmptyState icon="pulse" title="This alert names nothing to draw" />;
  return <Replay chain={killChain} startAtEnd />;
}
