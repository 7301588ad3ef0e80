// Shows the room's state at any log entry, and forks a new room from there.
import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { createReadOnlyRoom, type Room, RoomContext } from "../client/room.ts";
import type { RoomState } from "../client/room-state.ts";
import { enterRoom } from "../client/room-storage.ts";
import type { CreatedRoom } from "../generated/engine.ts";
import { FeedLine } from "../room/ActivityFeed.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Button } from "../ui/Button.tsx";
import { formatDuration } from "../ui/format.ts";
import { lazyComponent } from "../ui/lazy.tsx";
import { type FinishedRun, getStateAt } from "./finished-run.ts";

const Console = lazyComponent(async () => (await import("../coached/Console.tsx")).Console);
const TeamBoard = lazyComponent(async () => (await import("./TeamBoard.tsx")).TeamBoard);

interface Props {
  run: FinishedRun;
  room: Room | null;
  seq: number;
  onSeek(seq: number): void;
}

export function Rewind(props: Props) {
  const state = useMemo(() => getStateAt(props.run.patches, props.seq), [props.run, props.seq]);
  return state && <Scrubber {...props} state={state} />;
}

function Scrubber({ run: { patches, debrief }, room, seq, onSeek, state }: Props & { state: RoomState }) {
  const view = useSignal(state);
  view.value = state;
  const pastRoom = useMemo(() => createReadOnlyRoom(view, room?.token), []);
  const stops = useMemo(() => patches.filter(({ feed }) => feed?.length), [patches]);
  const stopIndex = stops.findLastIndex((stop) => stop.seq <= seq);
  const seek = (index: number) => stops[index] && onSeek(stops[index].seq);
  const lines = stops[stopIndex]?.feed ?? [];
  const elapsed = formatDuration(pastRoom.worldMs.value);
  const forkRoom = async ({ requestJson }: Room) =>
    enterRoom(await requestJson<CreatedRoom>("/fork", { body: { seq } }));
  return (
    <RoomContext.Provider value={pastRoom}>
      <div class="panel rewind">
        <div class="rewind-controls">
          <Button
            icon="left"
            aria-label="Previous event"
            busy={stopIndex <= 0}
            onClick={() => seek(stopIndex - 1)}
          />
          <input
            type="range"
            aria-label="Event"
            aria-valuetext={`Event ${seq}, at ${elapsed}: ${lines.at(-1)?.text}`}
            min={0}
            max={stops.length - 1}
            value={stopIndex}
            onInput={(event) => seek(event.currentTarget.valueAsNumber)}
          />
          <Button
            icon="right"
            aria-label="Next event"
            busy={stopIndex >= stops.length - 1}
            onClick={() => seek(stopIndex + 1)}
          />
          <p class="tabular-nums">
            <strong>{elapsed}</strong> <span class="muted">event {seq}</span>
          </p>
          {room?.me.value.seat && (
            <AsyncButton
              tone="primary"
              icon="retry"
              disabled={state.room.phase === "ended"}
              action={() => forkRoom(room)}
            >
              Try again from here
            </AsyncButton>
          )}
          <ol class="feed" aria-label="This event">
            {lines.map((item) => (
              <FeedLine key={item.text} item={item} />
            ))}
          </ol>
        </div>
        <div class="rewind-board">{debrief.mode === "coached" ? <Console /> : <TeamBoard />}</div>
      </div>
    </RoomContext.Provider>
  );
}
