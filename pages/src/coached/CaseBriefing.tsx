// The briefing, and the latest simulation event.
import { useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { Button } from "../ui/Button.tsx";
import { formatScenarioTime } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { GlossaryText } from "./Glossary.tsx";
import "./case-briefing.css";

export function CaseBriefing() {
  const { incident } = useRoom().view.value;
  if (!incident) return null;
  return (
    <div class="panel case-briefing stack tight">
      <p class="eyebrow">Alert</p>
      <h2>{incident.alarm}</h2>
      <details>
        <summary class="muted small">Briefing · {incident.speaker}</summary>
        {incident.briefing.map((line) => (
          <p key={line}>
            <GlossaryText text={line} />
          </p>
        ))}
      </details>
    </div>
  );
}

/** The latest simulation event, until the user dismisses it. */
export function LatestEvent() {
  const { feed, incident, room } = useRoom().view.value;
  const [dismissedSeq, setDismissedSeq] = useState<number>();
  const event = feed.findLast(({ kind }) => kind === "world");
  if (!event || !incident || event.seq === dismissedSeq || room.phase === "ended") return null;
  return (
    <section class="latest-event" aria-label="Latest event">
      <Icon name="warning" />
      <p>
        <time>{formatScenarioTime(incident.startsAt, event.ms)}</time> {event.text}
      </p>
      <Button
        tone="quiet"
        size="small"
        icon="close"
        aria-label="Dismiss"
        onClick={() => setDismissedSeq(event.seq)}
      />
    </section>
  );
}
