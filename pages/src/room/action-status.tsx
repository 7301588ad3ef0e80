import type { ComponentChildren } from "preact";
import type { RunAction, Status } from "../generated/engine.ts";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { Badge, type BadgeTone } from "../ui/Panel.tsx";

interface ActionState extends Partial<Pick<RunAction, "would" | "undoneBy">> {
  status: Status;
}

type StatusDisplay = [label: string, tone: BadgeTone, icon: IconName];

/** Only an action that was read back from its target is green and has a check mark. */
const STATUS_DISPLAYS: Record<Status, StatusDisplay> = {
  awaiting_human: ["Awaiting approval", "decide", "sign"],
  granted: ["Approved, not yet applied", "person", "clock"],
  approved: ["Approved, not yet sent", "neutral", "clock"],
  sent: ["Sent, not confirmed", "neutral", "clock"],
  confirmed: ["Confirmed", "good", "check"],
  failed: ["Failed", "fault", "warning"],
  unknown: ["Outcome unknown", "fault", "warning"],
  skipped: ["Skipped", "neutral", "minus"],
  refused: ["Denied", "neutral", "shield"],
  declined: ["Declined", "neutral", "minus"],
  expired: ["Expired", "neutral", "minus"],
  withdrawn: ["Withdrawn", "neutral", "minus"],
};

/** Every action status on the page comes from this function. */
export function describeActionStatus({ status, would, undoneBy }: ActionState): StatusDisplay {
  if (would) return [would === "auto" ? "Would have run" : "Would have required approval", "neutral", "eye"];
  return undoneBy ? ["Undone", "neutral", "retry"] : STATUS_DISPLAYS[status];
}

/** `children` go before the status, to say which action it is. */
export function ActionBadge({ action, children }: { action: ActionState; children?: ComponentChildren }) {
  const [label, tone, icon] = describeActionStatus(action);
  return (
    <Badge tone={tone} icon={icon}>
      {children}
      {label}
    </Badge>
  );
}

interface HeaderProps {
  /** Undefined if the status is not known. */
  action: ActionState | undefined;
  /** Replaces the status. */
  label?: string;
  children?: ComponentChildren;
}

export function ApprovalHeader({ action, label, children }: HeaderProps) {
  const [statusLabel, tone, icon]: StatusDisplay = action
    ? describeActionStatus(action)
    : ["No longer waiting", "neutral", "minus"];
  return (
    <div class={`approval-header ${tone}`}>
      <Icon name={icon} />
      {label ?? statusLabel}
      {children}
    </div>
  );
}
