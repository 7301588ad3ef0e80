// The console's centre column: evidence, logs, activity and notes.
import { useRoom } from "../client/room.ts";
import { ActivityFeed } from "../room/ActivityFeed.tsx";
import { FacilitatorPanel } from "../room/FacilitatorPanel.tsx";
import { Notes } from "../room/Notes.tsx";
import { Button } from "../ui/Button.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { useConsoleState } from "./console-state.ts";
import { EvidenceBrowser } from "./EvidenceBrowser.tsx";
import { LogSearch } from "./LogSearch.tsx";

export function useIsFacilitator(): boolean {
  const { canAct, seat } = useRoom().me.value;
  return canAct && seat?.kind === "facilitator";
}

export function Workspace() {
  const { workspaceTab, skippedLocation, showEvidence } = useConsoleState();
  const { incident, situation, notes } = useRoom().view.value;
  const evidence = situation?.evidence ?? [];
  const readCount = evidence.filter(({ observation }) => observation).length;
  const tabs = [
    { id: "evidence", label: "Evidence", note: `${readCount} of ${evidence.length} read` },
    ...(incident?.services.length ? [{ id: "logs", label: "Logs" } as const] : []),
    { id: "activity", label: "Activity" },
    { id: "notes", label: "Notes", note: Object.keys(notes).length },
    ...(useIsFacilitator() ? [{ id: "facilitate", label: "Facilitate" } as const] : []),
  ] as const;
  const destination = skippedLocation.value;
  return (
    <>
      {destination && (
        <p class="agent-navigation row" role="status">
          Your agent opened “{destination.title}” while you were typing.
          <Button size="small" class="push-right" onClick={() => showEvidence(destination.evidence)}>
            Follow it
          </Button>
        </p>
      )}
      <Tabs
        class="panel workspace"
        label="Investigate"
        tabs={tabs}
        current={workspaceTab.value}
        onChange={(id) => (workspaceTab.value = id)}
      >
        {
          {
            evidence: <EvidenceBrowser />,
            logs: <LogSearch />,
            activity: <ActivityFeed />,
            notes: <Notes />,
            facilitate: <FacilitatorPanel />,
          }[workspaceTab.value]
        }
      </Tabs>
    </>
  );
}
