import "./citations.css";
import { useRoom } from "../client/room.ts";
import { type RoomState, sortedEntries } from "../client/room-state.ts";
import { createDialogOpener } from "../room/navigation.ts";
import { Badge } from "../ui/Panel.tsx";

/** What a citation shows of a drill's or an alert's observation. */
export interface ObservationRef {
  id: string;
  title: string;
  /** The name of an alert's field. */
  name?: string;
}

export function ObservationSummary({ observation: { id, name, title } }: { observation: ObservationRef }) {
  return (
    <>
      <span class="observation-id mono muted">{id}</span>{" "}
      <span class="truncated">
        {name && <span class="muted">{name} </span>}
        <bdi>{title}</bdi>
      </span>
    </>
  );
}

/** Each citation opens its observation. An empty list is flagged. */
export function Citations({ cites }: { cites: ObservationRef[] }) {
  const { token } = useRoom();
  if (!cites.length) return <Badge icon="warning">Cites no evidence</Badge>;
  return cites.map((observation) => (
    <button
      key={observation.id}
      type="button"
      class="chip"
      disabled={!token}
      onClick={createDialogOpener({ name: "observation", id: observation.id })}
    >
      <ObservationSummary observation={observation} />
    </button>
  ));
}

export function listObservationRefs({ alert, observations }: RoomState): ObservationRef[] {
  if (alert) return alert.observations.map(({ id, name, value }) => ({ id, name, title: value.untrusted }));
  return sortedEntries(observations).map(([id, { title }]) => ({ id, title }));
}
