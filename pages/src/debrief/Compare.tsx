// Compares this run with another, from a stored room or a record file.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { requestJson } from "../client/http.ts";
import { listStoredRooms, type StoredRoom } from "../client/room-storage.ts";
import type { Award, Debrief } from "../generated/engine.ts";
import { describeAssurance } from "../room/AssuranceBadge.tsx";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { FileDrop } from "../ui/FileDrop.tsx";
import { formatDuration, formatLocalTime } from "../ui/format.ts";
import { Badge } from "../ui/Panel.tsx";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { loadVerifiedDebrief } from "./finished-run.ts";
import { CATEGORY_LABELS, formatElapsed, formatPoints, RESPONSE_TIMES } from "./labels.ts";

const MAX_ROOMS = 6;

export function Compare({ debrief }: { debrief: Debrief }) {
  const [other, setOther] = useState<Debrief>();
  const task = useAsyncTask();
  const loadOther = (load: () => Promise<Debrief>) => task.run(async () => setOther(await load()));
  const loadRoom = ({ id, token }: StoredRoom) => requestJson<Debrief>(`/api/rooms/${id}/debrief`, { token });
  const rooms = listStoredRooms().filter(
    ({ id, ended, score }) => ended && score !== undefined && id !== debrief.roomId,
  );
  return (
    <>
      <div class="debrief-pair screen-only">
        <div class="panel debrief-card">
          <h3 class="eyebrow">Finished in this browser</h3>
          {rooms.length === 0 && <p class="muted">No other run yet. Finish one, or drop its record here.</p>}
          {rooms.slice(0, MAX_ROOMS).map((room) => (
            <Button
              key={room.id}
              class="compare-choice"
              aria-pressed={other?.roomId === room.id}
              onClick={() => loadOther(() => loadRoom(room))}
            >
              {room.title} · {room.score} points
              <time class="push-right small">{formatLocalTime(room.usedAt)}</time>
            </Button>
          ))}
        </div>
        <FileDrop
          label="Drop another run's record"
          hint="It is verified before it is shown"
          accept=".json,application/json"
          onFile={(file) => loadOther(() => loadVerifiedDebrief(file))}
        />
      </div>
      {task.busy && <Loading label="Reading the other run" />}
      <ErrorMessage error={task.error} />
      {other && <ComparisonTable runs={[debrief, other]} />}
    </>
  );
}

interface ComparisonRow {
  label: string;
  render(run: Debrief): ComponentChildren;
  /** Set for rows on which one run can be ahead. Higher is better. */
  getScore?(run: Debrief): number;
}

const formatAward = (award: Award | null) =>
  award ? `${award.title} (${formatPoints(award.points)}) at ${formatDuration(award.worldMs)}` : "None";

function listComparisonRows({ categories }: Debrief): ComparisonRow[] {
  const createPointsRow = (label: string, getScore: (run: Debrief) => number) => ({
    label,
    render: (run: Debrief) => String(getScore(run)).replace("-", "−"),
    getScore: getScore,
  });
  return [
    {
      label: "Seats",
      render: (run) =>
        Object.values(run.seats)
          .map(({ name }) => name)
          .join(", "),
    },
    { label: "Ending", render: (run) => run.ending },
    createPointsRow("Score", (run) => run.score),
    ...categories.map(({ category }) =>
      createPointsRow(
        CATEGORY_LABELS[category],
        (run) => run.categories.find((item) => item.category === category)?.points ?? 0,
      ),
    ),
    ...RESPONSE_TIMES.map(({ key, label }) => ({
      label,
      render: (run: Debrief) => formatElapsed(run.times[key]),
      // A shorter total time is not better, because the team may have given up.
      getScore: key === "totalMs" ? undefined : (run: Debrief) => -(run.times[key] ?? Infinity),
    })),
    { label: "Best action", render: (run) => formatAward(run.strongestMove) },
    { label: "First mistake", render: (run) => formatAward(run.firstWrongTurn) },
    {
      label: "Key evidence missed",
      render: (run) => run.missed.map(({ title }) => title).join("; ") || "None",
    },
    { label: "Hints taken", render: (run) => run.conduct.hints },
    {
      label: "Weakest approval",
      render: ({ weakestAssurance: weakest }) => (weakest ? describeAssurance(weakest) : "None given"),
    },
  ];
}

function describeSimilarity([ours, theirs]: [Debrief, Debrief]): string {
  if (ours.scenario !== theirs.scenario) return `The other run is of another scenario: ${theirs.title}.`;
  if (ours.variant !== theirs.variant) return "The same scenario, but with a different cause in each run.";
  return ours.seed === theirs.seed
    ? "The same scenario, variant and seed."
    : "The same root cause, with different host and user names.";
}

function ComparisonTable({ runs }: { runs: [Debrief, Debrief] }) {
  return (
    <div class="panel">
      <table class="compare">
        <caption class="muted">{describeSimilarity(runs)}</caption>
        <thead>
          <tr>
            <td />
            <th scope="col">This run</th>
            <th scope="col">The other run</th>
          </tr>
        </thead>
        <tbody>
          {listComparisonRows(runs[0]).map(({ label, render, getScore }) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {runs.map((run, side) => (
                <td key={side}>
                  <bdi>{render(run)}</bdi>{" "}
                  {getScore && runs.some((other) => getScore(other) < getScore(run)) && (
                    <Badge tone="good">Ahead</Badge>
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
