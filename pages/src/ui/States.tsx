import type { ComponentChildren } from "preact";
import type { ErrorDetails } from "../client/errors.ts";
import { describeError } from "./error-text.ts";
import { Icon, type IconName } from "./Icon.tsx";

export function EmptyState(props: { icon?: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty-state">
      {props.icon && <Icon name={props.icon} />}
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

export function Loading({ label = "Loading" }: { label?: string }) {
  return (
    <p class="loading" role="status">
      <span class="spinner" />
      {label}…
    </p>
  );
}

export function Warning({ children }: { children: ComponentChildren }) {
  return (
    <div class="error-message warning" role="alert">
      <Icon name="warning" />
      <p>{children}</p>
    </div>
  );
}

export function ErrorMessage({ error }: { error: ErrorDetails | null | undefined }) {
  if (!error) return null;
  const { message, recovery } = describeError(error);
  return (
    <div class="error-message" role="alert">
      <Icon name="warning" />
      <p>
        {message} <span class="muted">{recovery}</span>
      </p>
    </div>
  );
}
