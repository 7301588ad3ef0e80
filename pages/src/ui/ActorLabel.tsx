import { useContext } from "preact/hooks";
import { RoomContext } from "../client/room.ts";
import type { Actor, Origin, SeatKind } from "../generated/engine.ts";
import { Icon } from "./Icon.tsx";

const SEAT_ORIGINS: Record<SeatKind, Origin> = {
  person: "human",
  facilitator: "human",
  headless: "agent",
  model: "agent",
  house: "system",
};

export const getSeatActor = (seat: string, kind: SeatKind): Actor => ({ seat, origin: SEAT_ORIGINS[kind] });

/** Shows an initial in a circle for a person, a spark for an agent, and a shell prompt for the system. */
export function Avatar({ origin, name }: { origin: Origin; name: string }) {
  return (
    <span class={`avatar ${origin}`} aria-hidden="true">
      {origin === "human" ? [...name][0]?.toUpperCase() : <Icon name={origin} />}
    </span>
  );
}

interface Props {
  actor: Actor;
  /** Defaults to the seats of the room in context. */
  seats?: Record<string, { name: string; kind: SeatKind }>;
}

export function ActorLabel({ actor, seats }: Props) {
  const room = useContext(RoomContext);
  const seat = actor.seat ? (seats ?? room?.view.value.seats)?.[actor.seat] : undefined;
  const name = seat?.name ?? "System";
  const tag = actor.origin === "agent" ? "agent" : seat?.kind === "house" ? "scripted" : null;
  return (
    <span class={`actor-label ${actor.origin}`}>
      <Avatar origin={actor.origin} name={name} />
      <bdi>{name}</bdi> {tag && <span class="actor-label-tag">{tag}</span>}
    </span>
  );
}
