import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon.tsx";

interface PanelProps {
  title: string;
  /** A count or short text beside the title. */
  note?: ComponentChildren;
  actions?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Panel({ title, note, actions, class: className, children }: PanelProps) {
  return (
    <section class={`panel ${className ?? ""}`} aria-label={title}>
      <div class="panel-header">
        <h2>{title}</h2>
        {note !== undefined && <span class="muted small">{note}</span>}
        {actions && <div class="row push-right">{actions}</div>}
      </div>
      <div class="panel-body">{children}</div>
    </section>
  );
}

export type BadgeTone = "neutral" | "good" | "fault" | "decide" | "person" | "agent";

export function Badge(props: { tone?: BadgeTone; icon?: IconName; children: ComponentChildren }) {
  return (
    <span class={`badge ${props.tone ?? ""}`}>
      {props.icon && <Icon name={props.icon} />}
      {props.children}
    </span>
  );
}
