import "./team.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Room, useRoom } from "../client/room.ts";
import { ActivityFeed } from "../room/ActivityFeed.tsx";
import { countPendingDecisions } from "../room/ApprovalCard.tsx";
import { Metrics } from "../room/Metrics.tsx";
import { Notes } from "../room/Notes.tsx";
import { checklistRequested } from "../room/navigation.ts";
import { RoomHeader } from "../room/RoomHeader.tsx";
import { listUnansweredMessages } from "../room/StakeholderQuestions.tsx";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { lazyComponent } from "../ui/lazy.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { Board } from "./Board.tsx";
import { AlertSummary, Briefing } from "./Briefing.tsx";
import { InvestigationTabs } from "./InvestigationTabs.tsx";
import { PendingItems } from "./PendingItems.tsx";
import { activePane, focusInPane, PANE_ICONS, type Pane } from "./pane.ts";

const ProcessChecklist = lazyComponent(
  async () => (await import("../room/ProcessChecklist.tsx")).ProcessChecklist,
);
const FacilitatorPanel = lazyComponent(
  async () => (await import("../room/FacilitatorPanel.tsx")).FacilitatorPanel,
);
const WaitingRoom = lazyComponent(async () => (await import("../room/WaitingRoom.tsx")).WaitingRoom);

export function TeamRoom() {
  const waiting = useRoom().view.value.room.phase === "waiting";
  return (
    <div class="team-layout">
      {!waiting && (
        <nav class="skip-links" aria-label="Skip">
          <Button onClick={() => focusInPane("waiting")}>Skip to what is waiting</Button>
          <Button onClick={() => focusInPane("hypotheses", "Board")}>Skip to the board</Button>
        </nav>
      )}
      <RoomHeader />
      {waiting ? (
        <WaitingRoom />
      ) : (
        <main class="team" data-pane={activePane.value}>
          <Column name="evidence" label="Investigation">
            <Briefing />
            <InvestigationTabs />
          </Column>
          <div class="column team-board">
            <AlertSummary />
            <Metrics />
            <Column name="hypotheses" label="Board">
              <Board />
            </Column>
          </div>
          <div class="team-side">
            <PendingItems />
            <SideTabs />
          </div>
          <PaneNav />
        </main>
      )}
    </div>
  );
}

/** Names the most urgent of the pending items, which may be off screen. */
function getPendingLabel(room: Room): string | undefined {
  const view = room.view.value;
  if (view.room.phase === "ended") return "Result";
  if (countPendingDecisions(room) > 0) return "Decide";
  if (!room.me.value.canRespond) return undefined;
  if (Object.values(view.approvals).some(({ status }) => status === "granted")) return "Apply";
  return listUnansweredMessages(view).length > 0 ? "Question" : undefined;
}

function PaneNav() {
  const pendingLabel = getPendingLabel(useRoom());
  const showPane = (name: Pane) => {
    activePane.value = name;
    scrollTo(0, 0);
  };
  return (
    <nav class="team-panes" aria-label="Parts of the room">
      {Object.entries(PANE_ICONS).map(([name, icon]) => (
        <button
          key={name}
          type="button"
          aria-pressed={activePane.value === name}
          onClick={() => showPane(name as Pane)}
        >
          <Icon name={icon} />
          {name}
        </button>
      ))}
      {pendingLabel && (
        <button type="button" class="decide" onClick={() => focusInPane("waiting")}>
          <Icon name="sign" />
          {pendingLabel}
        </button>
      )}
    </nav>
  );
}

function Column(props: { name: string; label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a column that scrolls must be reachable by keyboard
    <section id={props.name} class={`column team-${props.name}`} aria-label={props.label} tabIndex={0}>
      {props.children}
    </section>
  );
}

function SideTabs() {
  const { view, me } = useRoom();
  const { rubric, notes } = view.value;
  const { canAct, isOwner, seat } = me.value;
  const [selected, setSelected] = useState(
    checklistRequested ? "checklist" : seat?.kind === "facilitator" ? "facilitate" : "activity",
  );
  const tabs = [
    { id: "activity", label: "Activity" },
    { id: "notes", label: "Notes", note: Object.keys(notes).length },
    {
      id: "checklist",
      label: "Checklist",
      note: `${rubric.filter((row) => row.seq !== null).length}/${rubric.length}`,
    },
    ...(canAct && isOwner ? [{ id: "facilitate", label: "Facilitate" }] : []),
  ];
  const current = tabs.some((tab) => tab.id === selected) ? selected : "activity";
  return (
    <Tabs class="panel team-activity" label="Room" tabs={tabs} current={current} onChange={setSelected}>
      {current === "activity" && <ActivityFeed />}
      {current === "notes" && <Notes />}
      {current === "checklist" && <ProcessChecklist />}
      {current === "facilitate" && <FacilitatorPanel />}
    </Tabs>
  );
}
