import { useRoom } from "../client/room.ts";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { formatCount, formatDuration } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { ExportButton } from "./ExportButton.tsx";

/** The server's `rubric`, each row with the log entry that satisfied it. */
export function ProcessChecklist() {
  const { view, worldMs } = useRoom();
  const { rubric, feed, seats, hypotheses, rebuttals, ballots, approvals, seq } = view.value;
  const countEntries = (map: object) => Object.keys(map).length;
  const summary = [
    formatCount(countEntries(seats), "seat"),
    formatCount(countEntries(hypotheses), "hypothesis", "hypotheses"),
    formatCount(countEntries(rebuttals), "rebuttal"),
    formatCount(countEntries(ballots), "vote"),
    formatCount(countEntries(approvals), "request"),
    formatCount(seq + 1, "log entry", "log entries"),
  ];
  return (
    <div class="stack">
      <p class="small">
        <strong>
          {rubric.filter((row) => row.seq !== null).length} of {rubric.length} after{" "}
          {formatDuration(worldMs.value)}.
        </strong>{" "}
        <span class="muted">
          {summary.join(", ")}. This process checklist is ticked from the server's log, and does not affect
          the score.
        </span>
      </p>
      <ol class="checklist" aria-label="Process checklist">
        {rubric.map((row) => {
          const entry = feed.find((item) => item.seq === row.seq);
          return (
            <li key={row.id}>
              <span class="check-mark">{row.seq !== null && <Icon name="check" />}</span>
              <div>
                <p>{row.title}</p>
                {row.seq === null ? (
                  <span class="visually-hidden">Not yet</span>
                ) : (
                  <p class="muted small">
                    <span class="mono">#{row.seq}</span> {entry?.by.seat && <ActorLabel actor={entry.by} />}{" "}
                    {entry?.text}
                  </p>
                )}
              </div>
            </li>
          );
        })}
      </ol>
      <div class="row">
        <ExportButton kind="Markdown" size="small" />
        <ExportButton kind="JSON" size="small" />
      </div>
    </div>
  );
}
