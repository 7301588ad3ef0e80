import { useState } from "preact/hooks";
import { listStoredRooms } from "../client/room-storage.ts";
import { Button } from "../ui/Button.tsx";
import { formatLocalTime } from "../ui/format.ts";
import { Badge } from "../ui/Panel.tsx";

const INITIAL_ROOM_COUNT = 4;

export function RecentRooms() {
  const [showAll, setShowAll] = useState(false);
  const rooms = listStoredRooms();
  if (!rooms.length) return null;
  return (
    <section class="stack" aria-labelledby="recent">
      <div class="row">
        <h2 id="recent">Your recent rooms</h2>
        {!showAll && rooms.length > INITIAL_ROOM_COUNT && (
          <Button class="push-right" size="small" tone="quiet" onClick={() => setShowAll(true)}>
            Show all {rooms.length}
          </Button>
        )}
      </div>
      <div class="cards">
        {rooms
          .slice(0, showAll ? undefined : INITIAL_ROOM_COUNT)
          .map(({ id, title, mode, usedAt, ended, score }) => (
            <a key={id} class="panel recent-room" href={`/r/${id}`}>
              <span>
                <strong>{title ?? (mode === "triage" ? "Triage run" : "Room")}</strong>
                <span class="muted small">
                  {mode && `${mode} · `}
                  {formatLocalTime(usedAt)}
                </span>
              </span>
              <Badge tone={ended ? "neutral" : "person"}>
                {score === undefined ? (ended ? "Ended" : "Open") : `${score} / 100`}
              </Badge>
            </a>
          ))}
      </div>
    </section>
  );
}
