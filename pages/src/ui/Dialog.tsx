import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button.tsx";

interface Props {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** Modal while mounted. On unmount, focus returns to the previously focused element. */
export function Dialog({ title, wide, onClose, children }: Props) {
  const [dialog, titleId] = [useRef<HTMLDialogElement>(null), useId()];
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class={`dialog ${wide ? "wide" : ""}`} aria-labelledby={titleId} onClose={onClose}>
      <div class="dialog-header">
        <h2 id={titleId}>{title}</h2>
        <Button tone="quiet" icon="close" aria-label="Close" onClick={onClose} />
      </div>
      <div class="dialog-body stack">{children}</div>
      <div class="visually-hidden" aria-live="polite" />
    </dialog>
  );
}
