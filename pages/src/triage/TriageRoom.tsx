import "./triage.css";
import "./analysis.css";

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ActivityFeed } from "../room/ActivityFeed.tsx";
import { Notes } from "../room/Notes.tsx";
import { RoomHeader } from "../room/RoomHeader.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { ActionsPanel } from "./ActionsPanel.tsx";
import { AlertObservations } from "./AlertObservations.tsx";
import { AlertPanel } from "./AlertPanel.tsx";
import { BlockList } from "./BlockList.tsx";
import { ExpectedOutcome } from "./ExpectedOutcome.tsx";
import { KillChain } from "./KillChain.tsx";
import { OffScreenApprovalsBar, PendingApprovals, SkipToApprovalsButton } from "./PendingApprovals.tsx";
import { RunControls, RunStatus, RunTenantBanner } from "./RunBar.tsx";
import { RunDialogs } from "./RunDialogs.tsx";
import { useRun } from "./run.ts";
import { Trace } from "./Trace.tsx";
import { VerdictPanel } from "./VerdictPanel.tsx";

/** Whether three columns fit. Otherwise pending approvals come first, and the side columns become tabs. */
const wideQuery = matchMedia("(width >= 1100px)");
const isWide = signal(wideQuery.matches);
wideQuery.addEventListener("change", ({ matches }) => {
  isWide.value = matches;
});

export function TriageRoom() {
  const { alert, isRealTenant } = useRun();
  return (
    <div class={`triage ${isRealTenant ? "is-real" : ""}`}>
      {isRealTenant && <RunTenantBanner />}
      <RoomHeader title={alert.heading.title.untrusted} />
      <main>
        <div class="run-bar">
          <RunStatus />
          {isWide.value && (
            <div class="row">
              <SkipToApprovalsButton />
              <RunControls />
            </div>
          )}
        </div>
        {isWide.value && (
          <Column label="The alert">
            <AlertPanel />
            <AlertObservations />
          </Column>
        )}
        <Column label="The analysis">
          {!isWide.value && <PendingApprovals />}
          <VerdictPanel />
          <RunTabs />
          {!isWide.value && <RunControls />}
        </Column>
        {isWide.value && (
          <Column label="Containment">
            <PendingApprovals />
            <ActionsPanel />
          </Column>
        )}
        {!isWide.value && <OffScreenApprovalsBar />}
      </main>
      <RunDialogs />
    </div>
  );
}

function Column({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <section class="column" aria-label={label} tabIndex={isWide.value ? 0 : undefined}>
      {children}
    </section>
  );
}

function RunTabs() {
  const { run, view } = useRun();
  const [selected, setSelected] = useState("trace");
  const sideColumnTabs = [
    { id: "actions", label: "Actions", note: run.actions.length },
    { id: "alert", label: "Alert" },
  ];
  const tabs = [
    { id: "trace", label: "Trace" },
    ...(isWide.value ? [] : sideColumnTabs),
    ...(run.expected ? [{ id: "expected", label: "Expected" }] : []),
    { id: "chain", label: "Kill chain" },
    { id: "list", label: "Block list", note: run.blockList?.length },
    { id: "audit", label: "Audit trail" },
    { id: "notes", label: "Notes", note: Object.keys(view.value.notes).length },
  ];
  const current = tabs.some(({ id }) => id === selected) ? selected : "trace";
  return (
    <Tabs class="panel run-details" label="The run" tabs={tabs} current={current} onChange={setSelected}>
      {current === "trace" && <Trace />}
      {current === "actions" && <ActionsPanel />}
      {current === "alert" && (
        <>
          <AlertPanel />
          <AlertObservations />
        </>
      )}
      {current === "expected" && run.expected && <ExpectedOutcome expected={run.expected} />}
      {current === "chain" && <KillChain />}
      {current === "list" && <BlockList />}
      {current === "audit" && <ActivityFeed />}
      {current === "notes" && <Notes />}
    </Tabs>
  );
}
