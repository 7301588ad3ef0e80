import type { ComponentChildren } from "preact";

interface Props {
  /** Names the author, such as "Proposer's reason". Without it, the frame is compact. */
  label?: string;
  /** Monospace, for evidence. */
  mono?: boolean;
  children: ComponentChildren;
}

/** The frame for all text written by an attacker, a model or another seat. */
export function Untrusted({ label, mono, children }: Props) {
  return (
    <span class="untrusted">
      <span class={label ? "untrusted-label" : "visually-hidden"}>
        Untrusted{label ? ` · ${label}` : ":"}{" "}
      </span>
      <bdi class={mono ? "mono" : undefined}>{children}</bdi>
    </span>
  );
}
