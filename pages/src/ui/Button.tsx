import type { ComponentProps } from "preact";
import { useClickGuard } from "./click-guard.ts";
import { Icon, type IconName } from "./Icon.tsx";

interface Props extends Omit<ComponentProps<"button">, "class" | "icon" | "ref" | "onClick"> {
  /** `decide` uses the accent colour, which is reserved for "a person must decide". */
  tone?: "plain" | "primary" | "decide" | "quiet" | "danger";
  size?: "small" | "large";
  icon?: IconName;
  /** Ignores clicks but, unlike `disabled`, keeps the focus. */
  busy?: boolean;
  /** For an action with consequences. See `useClickGuard`. */
  guarded?: boolean;
  class?: string;
  onClick?(event: MouseEvent): void;
}

export function Button({
  tone = "plain",
  size,
  icon,
  busy,
  guarded = false,
  class: className,
  children,
  onClick,
  ...rest
}: Props) {
  const { ref, unsettled, acceptClick } = useClickGuard(guarded);
  const handleClick = (event: MouseEvent) =>
    busy || !acceptClick(event) ? event.preventDefault() : onClick?.(event);
  return (
    <button
      ref={ref}
      type="button"
      class={`button ${tone} ${size ?? ""} ${children ? "" : "square"} ${className ?? ""}`}
      aria-disabled={busy || unsettled || undefined}
      data-busy={busy || undefined}
      onClick={handleClick}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
