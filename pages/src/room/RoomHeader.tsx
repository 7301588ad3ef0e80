import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import type { Phase } from "../generated/engine.ts";
import { Avatar, getSeatActor } from "../ui/ActorLabel.tsx";
import { Button } from "../ui/Button.tsx";
import { formatCount, formatDuration, formatScenarioTime } from "../ui/format.ts";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { lazyComponent } from "../ui/lazy.tsx";
import { Brand } from "../ui/Page.tsx";
import { Badge } from "../ui/Panel.tsx";
import { toggleTheme } from "../ui/theme.ts";
import { createDialogOpener, roomDialog, showDebrief } from "./navigation.ts";
import { StatusBanners } from "./StatusBanners.tsx";

const RoomDialogs = lazyComponent(async () => (await import("./dialogs/RoomDialogs.tsx")).RoomDialogs, null);

const PHASE_LABELS: Record<Phase, string> = {
  waiting: "Waiting to start",
  triage: "Assessing",
  diagnosing: "Diagnosing",
  mitigating: "Mitigating",
  ended: "Ended",
};
const MAX_AVATARS = 5;

interface Props {
  /** Defaults to the incident's title. */
  title?: string;
  /** The debrief is showing, so the header links back to the board. */
  inDebrief?: boolean;
  /** Extra controls, rendered before the room's own. */
  children?: ComponentChildren;
}

export function RoomHeader({ title, inDebrief, children }: Props) {
  const { view, me } = useRoom();
  const { room, incident } = view.value;
  const { canAct, canRespond, canManage, seat } = me.value;
  const ended = room.phase === "ended";
  return (
    <header class="room-header">
      <div class="room-bar">
        <Brand compact />
        <div class="room-title">
          <h1>{title ?? incident?.title}</h1>
          {incident && <Badge tone={room.resolved ? "neutral" : "fault"}>{incident.severity}</Badge>}
          {incident && (
            <Badge tone={room.resolved ? "good" : "neutral"}>
              {room.resolved ? "Resolved" : PHASE_LABELS[room.phase]}
            </Badge>
          )}
          {room.lock.required && <Badge icon="lock">Passkey</Badge>}
          {!seat && <Badge icon="eye">Watching</Badge>}
        </div>
        {incident && <IncidentClock startsAt={incident.startsAt} />}
        <div class="room-tools">
          {children}
          {room.mode === "team" && !ended && <CommanderLabel />}
          {!ended && <PresenceButton />}
          {canAct && canManage && room.tenant !== "real" && (
            <Button class="wide-only" icon="link" onClick={createDialogOpener({ name: "invite" })}>
              Invite
            </Button>
          )}
          {canRespond && (
            <Button class="wide-only" icon="agent" onClick={createDialogOpener({ name: "agent" })}>
              Connect an agent
            </Button>
          )}
          {ended && incident && (
            <Button tone={inDebrief ? "plain" : "primary"} onClick={() => showDebrief(!inDebrief)}>
              {inDebrief ? `Back to the ${room.mode === "team" ? "board" : "console"}` : "Debrief"}
            </Button>
          )}
        </div>
        <RoomMenu />
      </div>
      <div class="status-banners">
        <StatusBanners />
      </div>
      {roomDialog.value && <RoomDialogs />}
    </header>
  );
}

function IncidentClock({ startsAt }: { startsAt: string }) {
  const { worldMs } = useRoom();
  return (
    <div class="room-clock tabular-nums" role="timer" aria-label="Incident clock">
      <strong>{formatDuration(worldMs.value)}</strong>
      <span class="muted small">{formatScenarioTime(startsAt, worldMs.value)} UTC</span>
    </div>
  );
}

function CommanderLabel() {
  const { view, me } = useRoom();
  const { room, seats } = view.value;
  if (!room.commander) return null;
  return (
    <p class="room-commander muted small">
      <Icon name="sign" />
      <bdi>{me.value.isCommander ? "You" : seats[room.commander]?.name}</bdi>{" "}
      {me.value.isCommander ? " are" : " is"} incident commander
    </p>
  );
}

function PresenceButton() {
  const seats = sortedEntries(useRoom().view.value.seats).filter(([, seat]) => !seat.left);
  return (
    <button type="button" class="presence" onClick={createDialogOpener({ name: "people" })}>
      {seats.slice(0, MAX_AVATARS).map(([id, seat]) => (
        <span key={id} class={seat.active ? undefined : "away"} title={seat.name}>
          <Avatar origin={getSeatActor(id, seat.kind).origin} name={seat.name} />
          {seat.agentSeen && seat.kind === "person" && <Icon name="agent" />}
        </span>
      ))}
      <span class="presence-count">{formatCount(seats.length, "seat")}</span>
    </button>
  );
}

function RoomMenu() {
  const { view, me } = useRoom();
  const menu = useRef<HTMLDivElement>(null);
  const { canAct, isOwner, canManage } = me.value;
  const renderItem = (icon: IconName, label: string, onSelect: () => void) => (
    <button
      type="button"
      onClick={() => {
        menu.current?.hidePopover();
        onSelect();
      }}
    >
      <Icon name={icon} />
      {label}
    </button>
  );
  return (
    <>
      <Button tone="quiet" icon="menu" aria-label="Room menu" popovertarget="room-menu" />
      <div ref={menu} id="room-menu" class="room-menu" popover="auto">
        {canManage &&
          view.value.room.tenant !== "real" &&
          renderItem("link", "Invite and share", createDialogOpener({ name: "invite" }))}
        {canAct && renderItem("agent", "Connect an agent", createDialogOpener({ name: "agent" }))}
        {renderItem("person", "People and agents", createDialogOpener({ name: "people" }))}
        {view.value.rubric.length > 0 &&
          renderItem("check", "Process checklist", createDialogOpener({ name: "checklist" }))}
        {renderItem("settings", "Room settings", createDialogOpener({ name: "settings" }))}
        {renderItem("theme", "Switch theme", toggleTheme)}
        {canAct &&
          isOwner &&
          view.value.incident &&
          renderItem("flag", "End the drill", createDialogOpener({ name: "end" }))}
      </div>
    </>
  );
}
