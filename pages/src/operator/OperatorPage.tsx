import "./operator.css";
import { useState } from "preact/hooks";
import { fetchModelName } from "../client/health.ts";
import type { Desk, Waiting } from "../generated/operators.ts";
import { formatUtcTime } from "../triage/labels.ts";
import { RealTenantBanner } from "../triage/RealTenantBanner.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { useAsyncValue } from "../ui/async-hooks.ts";
import { Page } from "../ui/Page.tsx";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { ApprovalQueue, useQueueAnnouncements } from "./ApprovalQueue.tsx";
import { ConnectionCheck } from "./ConnectionCheck.tsx";
import { Inbox } from "./Inbox.tsx";
import { Ledger } from "./Ledger.tsx";
import { OperatorList } from "./OperatorList.tsx";
import { POLL_INTERVAL_MS, usePolling } from "./polling.ts";
import { RunList } from "./RunList.tsx";
import { Enrol, SignIn } from "./SignIn.tsx";
import { requestOperatorJson, sessionToken, signOut } from "./session.ts";
import { TenantSettingsForm } from "./TenantSettingsForm.tsx";

/** Moves the enrolment code from the address bar to `history.state`, where it survives a reload. */
function consumeEnrolmentCode(): string | null {
  const code = new URLSearchParams(location.hash.slice(1)).get("enrol") ?? history.state?.code ?? null;
  history.replaceState({ code }, "", location.pathname);
  return code;
}

addEventListener("hashchange", () => location.hash.includes("enrol=") && location.reload());

export function OperatorPage() {
  const [code, setCode] = useState(consumeEnrolmentCode);
  const finishEnrolment = () => {
    history.replaceState(null, "");
    setCode(null);
  };
  if (code) return <Enrol code={code} onDone={finishEnrolment} />;
  return sessionToken.value ? <SignedIn /> : <SignIn />;
}

function SignedIn() {
  const { value: overview, error } = usePolling(() => requestOperatorJson<Desk>(""), POLL_INTERVAL_MS);
  const queue = usePolling(() => requestOperatorJson<Waiting[]>("/approvals"), POLL_INTERVAL_MS);
  const model = useAsyncValue(fetchModelName, []).value;
  useQueueAnnouncements(queue.value);
  const pendingCount = queue.value?.length;
  return (
    <div class="operator is-real">
      {overview && <RealTenantBanner readOnly={overview.settings.readOnly} model={model} />}
      <Page title={pendingCount ? `(${pendingCount}) Real tenant` : "Real tenant"}>
        <div class="stack">
          <ErrorMessage error={error ?? queue.error} />
          {overview ? <OperatorConsole overview={overview} queue={queue.value} /> : !error && <Loading />}
        </div>
      </Page>
    </div>
  );
}

function OperatorConsole({ overview, queue }: { overview: Desk; queue?: Waiting[] }) {
  const [tab, setTab] = useState(history.state?.tab ?? (overview.changedBy ? "inbox" : "settings"));
  const selectTab = (tab: string) => {
    history.replaceState({ tab }, "");
    setTab(tab);
  };
  const { readOnly, bar, dayBudget } = overview.settings;
  const tabs = [
    { id: "inbox", label: "Inbox" },
    { id: "queue", label: "Approvals", note: queue?.length },
    { id: "runs", label: "Runs" },
    { id: "ledger", label: "Ledger" },
    { id: "settings", label: "Settings" },
  ];
  return (
    <>
      <div class="row operator-header">
        <div>
          <h1>Your Vision One tenant</h1>
          <p class="muted">
            {readOnly || bar === null
              ? "Nothing runs unattended."
              : `${overview.unattendedToday} of ${dayBudget} unattended blocks used in the last 24 hours.`}
          </p>
        </div>
        <p class="muted small push-right">
          <bdi>{overview.operators.find(({ id }) => id === overview.me)?.name}</bdi>, signed in until{" "}
          {formatUtcTime(overview.sessionEndsAt).slice(0, 5)} UTC
        </p>
        <AsyncButton size="small" action={signOut}>
          Sign out
        </AsyncButton>
      </div>
      <Tabs label="The tenant" tabs={tabs} current={tab} onChange={selectTab}>
        {tab === "inbox" && <Inbox />}
        {tab === "queue" && <ApprovalQueue overview={overview} queue={queue} />}
        {tab === "runs" && <RunList overview={overview} />}
        {tab === "ledger" && <Ledger />}
        {tab === "settings" && (
          <div class="operator-settings">
            <ConnectionCheck />
            <TenantSettingsForm overview={overview} />
            <OperatorList overview={overview} />
          </div>
        )}
      </Tabs>
    </>
  );
}
