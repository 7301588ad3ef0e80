import { useRoom } from "../client/room.ts";
import { OpenQuestions } from "../room/Situation.tsx";
import { Button } from "../ui/Button.tsx";
import { Panel } from "../ui/Panel.tsx";
import { focusInPane } from "./pane.ts";

export function Briefing() {
  const { incident } = useRoom().view.value;
  if (!incident) return null;
  return (
    <Panel title="Briefing" note={incident.speaker}>
      <p class="briefing-alarm">{incident.alarm}</p>
      <p class="muted briefing-text">{incident.briefing.join(" ")}</p>
      <OpenQuestions />
    </Panel>
  );
}

/** On a narrow screen the briefing is in another pane, so the board repeats the alert. */
export function AlertSummary() {
  const { incident, room } = useRoom().view.value;
  if (room.phase === "ended") return null;
  return (
    <div class="panel team-alarm">
      <p class="briefing-alarm">{incident?.alarm}</p>
      <Button size="small" onClick={() => focusInPane("evidence", "Evidence")}>
        Briefing
      </Button>
    </div>
  );
}
