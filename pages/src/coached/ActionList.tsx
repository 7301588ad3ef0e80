import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import { type ActionView, WAIT_SECONDS } from "../generated/engine.ts";
import { ActionBadge } from "../room/action-status.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { Field } from "../ui/Form.tsx";
import { formatCount } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { ControlReceipt, findLatestControl } from "./ControlReceipt.tsx";
import { useConsoleState } from "./console-state.ts";
import { GlossaryText } from "./Glossary.tsx";
import { useSubmission } from "./submission.ts";
import "./respond.css";

export function ActionList() {
  const { incident, situation, receipts } = useRoom().view.value;
  const { target } = useConsoleState();
  const [openId, setOpenId] = useState<string>();
  const entity = situation?.entities.find(({ name }) => name === target.value?.name);
  const actions = incident?.actions.filter(({ targets }) => !entity || targets.includes(entity.kind)) ?? [];
  const latestControl = findLatestControl(
    receipts,
    actions.map(({ id }) => `action:${id}`),
  );
  return (
    <div class="stack">
      {entity && (
        <p class="row">
          <span class="muted">For the {entity.kind}</span> <span class="mono">{entity.name}</span>
          <Button size="small" class="push-right" onClick={() => (target.value = null)}>
            Show all
          </Button>
        </p>
      )}
      <ul class="response-list">
        {actions
          .toSorted((a, b) => Number(a.closes) - Number(b.closes))
          .map((action) => (
            <ActionItem
              key={action.id}
              action={action}
              open={action.id === openId}
              isLatest={latestControl === `action:${action.id}`}
              onToggle={(open) => setOpenId(open ? action.id : undefined)}
            />
          ))}
      </ul>
      <WaitButton />
    </div>
  );
}

/** On a stepped clock, waiting is the only way to see whether a recovery lasts. */
function WaitButton() {
  const { view, me, call } = useRoom();
  const { room, approvals } = view.value;
  const pending = Object.values(approvals).some(({ status }) => status === "awaiting_human");
  if (!me.value.canRespond || room.clockKind !== "stepped" || pending) return null;
  return (
    <AsyncButton guarded icon="clock" action={() => call("get_incident", { waitSeconds: WAIT_SECONDS })}>
      Wait {WAIT_SECONDS} seconds and watch
    </AsyncButton>
  );
}

interface ActionProps {
  action: ActionView;
  open: boolean;
  /** Only the latest receipt is shown while collapsed: older ones are stale and would lengthen the list. */
  isLatest: boolean;
  onToggle(open: boolean): void;
}

function ActionItem({ action, open, isLatest, onToggle }: ActionProps) {
  const { view, call } = useRoom();
  const [task, toggle] = [useAsyncTask(), useRef<HTMLButtonElement>(null)];
  const submission = useSubmission("Run the action");
  const { approvals, room } = view.value;
  const completed = sortedEntries(approvals).filter(
    ([, approval]) => approval.status === "confirmed" && approval.action.drill?.id === action.id,
  );
  const close = () => {
    onToggle(false);
    toggle.current?.focus();
  };
  const takeAction = (target: string | undefined) =>
    task.run(async () => {
      await call("take_response_action", { actionId: action.id, target, stateVersion: room.stateVersion });
      close();
      submission.focusApproval();
    });
  return (
    <li class="action stack" aria-label={action.title}>
      <h3>
        <button ref={toggle} type="button" aria-expanded={open} onClick={() => onToggle(!open)}>
          {action.title}
          <Icon name={open ? "down" : "right"} />
        </button>
      </h3>
      {open && (
        <ActionConfirmation
          action={action}
          label={submission.label}
          busy={task.busy}
          onConfirm={takeAction}
          onCancel={close}
        />
      )}
      {completed.length > 0 && (
        <p class="row">
          {completed.map(([id, approval]) => (
            <ActionBadge key={id} action={approval}>
              {approval.card.target && `${approval.card.target}: `}
            </ActionBadge>
          ))}
        </p>
      )}
      {(open || isLatest) && <ControlReceipt control={`action:${action.id}`} error={task.error} />}
    </li>
  );
}

interface ConfirmationProps {
  action: ActionView;
  label: string;
  busy: boolean;
  onConfirm(target: string | undefined): void;
  onCancel(): void;
}

function ActionConfirmation({ action, label, busy, onConfirm, onCancel }: ConfirmationProps) {
  const { view, me } = useRoom();
  const consoleState = useConsoleState();
  const { situation } = view.value;
  const observed = situation?.entities
    .filter(({ kind }) => action.targets.includes(kind))
    .map(({ name }) => name);
  const targets = [...new Set([action.defaultTarget ?? [], observed ?? []].flat())];
  const [selected, setSelected] = useState<string>();
  const pivot = consoleState.target.value;
  useLayoutEffect(() => {
    if (pivot) setSelected(pivot.name);
  }, [pivot]);
  const target = targets.find((name) => name === selected) ?? targets[0];
  const lacksTarget = action.targets.length > 0 && !target;
  const questionCount = situation?.questions.filter(({ open }) => open).length ?? 0;
  const decisionCount = situation?.decisions.filter(({ chosen }) => !chosen).length ?? 0;
  return (
    <div class="action-confirmation stack">
      <p>
        <GlossaryText text={action.consequence} />
      </p>
      <p class="muted small">Takes {action.cost} s.</p>
      {action.closes && questionCount + decisionCount > 0 && (
        <strong>
          Still open: {formatCount(questionCount, "question")} and {formatCount(decisionCount, "decision")}.
        </strong>
      )}
      {lacksTarget && <p class="muted">No {action.targets.join(" or ")} has come up in the evidence yet.</p>}
      {me.value.canRespond && !lacksTarget && (
        <>
          {target && (
            <Field label="Target">
              <select value={target} onChange={(event) => setSelected(event.currentTarget.value)}>
                {targets.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </Field>
          )}
          <div class="approval-buttons">
            <Button onClick={onCancel}>Cancel</Button>
            <Button
              key={target}
              guarded
              tone="decide"
              icon="sign"
              busy={busy}
              onClick={() => onConfirm(target)}
            >
              {label}
            </Button>
          </div>
        </>
      )}
    </div>
  );
}
