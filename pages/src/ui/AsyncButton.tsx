import type { ComponentProps } from "preact";
import { useState } from "preact/hooks";
import { useAsyncTask } from "./async-hooks.ts";
import { Button } from "./Button.tsx";
import { ErrorMessage, Warning } from "./States.tsx";

interface Props extends Omit<ComponentProps<typeof Button>, "onClick"> {
  action(): Promise<unknown>;
  /** For an irreversible action: the label shown while a second click is required. */
  confirmLabel?: string;
  /** A consequence to state while the second click is required. */
  warning?: string;
}

/** A button that runs an async `action` and shows its error beside itself. */
export function AsyncButton({ action, confirmLabel, warning, children, ...buttonProps }: Props) {
  const [task, [confirming, setConfirming]] = [useAsyncTask(), useState(false)];
  const handleClick = (event: MouseEvent) => {
    // The action can finish between the two clicks of a double click.
    if (event.detail > 1) return;
    setConfirming(confirmLabel !== undefined && !confirming);
    if (confirming || !confirmLabel) task.run(action);
  };
  return (
    <>
      <Button
        guarded={confirmLabel !== undefined}
        {...buttonProps}
        busy={task.busy}
        onClick={handleClick}
        onBlur={() => setConfirming(false)}
      >
        {confirming ? confirmLabel : children}
      </Button>
      {confirming && warning && <Warning>{warning}</Warning>}
      <ErrorMessage error={task.error} />
    </>
  );
}
