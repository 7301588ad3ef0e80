// Three columns: the case, the evidence, and the response controls.
import { useEffect, useMemo, useRef } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { Metrics } from "../room/Metrics.tsx";
import { KnownFacts, OpenQuestions } from "../room/Situation.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { ActionList } from "./ActionList.tsx";
import { CaseBriefing, LatestEvent } from "./CaseBriefing.tsx";
import { Coach } from "./Coach.tsx";
import { ConsoleShortcuts } from "./ConsoleShortcuts.tsx";
import { ConsoleContext, createConsoleState, useConsoleState } from "./console-state.ts";
import { DecisionList } from "./DecisionList.tsx";
import { useFollowAgent } from "./follow-agent.ts";
import { Glossary } from "./Glossary.tsx";
import { Proposals } from "./Proposals.tsx";
import { useIsFacilitator, Workspace } from "./Workspace.tsx";
import "./console.css";

export function Console({ focusCoach }: { focusCoach?: boolean }) {
  const isFacilitator = useIsFacilitator();
  const { situation } = useRoom().view.value;
  const consoleState = useMemo(
    () => createConsoleState(isFacilitator, Boolean(situation?.decisions.length)),
    [],
  );
  const root = useRef<HTMLElement>(null);
  const focusRequest = consoleState.focusRequest.value;
  useFollowAgent(consoleState);
  useEffect(() => {
    if (focusCoach) consoleState.focusRequest.value = { to: "coach" };
  }, []);
  useEffect(() => {
    const section = focusRequest && root.current?.querySelector<HTMLElement>(`.${focusRequest.to}`);
    section?.scrollIntoView({ block: "nearest" });
    (section?.querySelector<HTMLElement>("[role=tabpanel]") ?? section)?.focus({ preventScroll: true });
  }, [focusRequest]);
  return (
    <ConsoleContext.Provider value={consoleState}>
      <section ref={root} class="console" aria-label="Console">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a column that scrolls must be reachable by keyboard */}
        <section class="column console-case" aria-label="The case" tabIndex={0}>
          <CaseBriefing />
          <Metrics />
          <Panel title="Known facts">
            <KnownFacts />
          </Panel>
          {Boolean(situation?.questions.length) && (
            <Panel title="Open questions">
              <OpenQuestions />
            </Panel>
          )}
        </section>
        <div class="column console-work">
          <LatestEvent />
          <Coach />
          <Workspace />
        </div>
        <div class="column console-respond">
          <Proposals />
          <ResponseTabs />
        </div>
        <ConsoleShortcuts />
        <Glossary />
      </section>
    </ConsoleContext.Provider>
  );
}

function ResponseTabs() {
  const { responseTab } = useConsoleState();
  const decisions = useRoom().view.value.situation?.decisions ?? [];
  const openCount = decisions.filter(({ chosen }) => !chosen).length;
  const tabs = [
    ...(decisions.length
      ? [{ id: "decisions", label: "Decisions", note: openCount && `${openCount} open` } as const]
      : []),
    { id: "actions", label: "Actions" },
  ] as const;
  const current = decisions.length ? responseTab.value : "actions";
  return (
    <Tabs
      class="panel respond"
      label="Respond"
      tabs={tabs}
      current={current}
      onChange={(id) => (responseTab.value = id)}
    >
      <h2 class="visually-hidden">Respond</h2>
      {current === "decisions" ? <DecisionList /> : <ActionList />}
    </Tabs>
  );
}
