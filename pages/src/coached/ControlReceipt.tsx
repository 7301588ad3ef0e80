import { useEffect, useRef } from "preact/hooks";
import type { ErrorDetails } from "../client/errors.ts";
import { useRoom } from "../client/room.ts";
import type { RoomState } from "../client/room-state.ts";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { Receipt } from "../ui/Receipt.tsx";
import { ErrorMessage } from "../ui/States.tsx";
import { useConsoleState } from "./console-state.ts";

interface Props {
  control: string;
  /** The error of the user's own call. It is hidden if the receipt already has the same text. */
  error?: ErrorDetails | null;
}

/** The latest receipt for `control`, from any seat's call. */
export function ControlReceipt({ control, error }: Props) {
  const receipt = useRoom().view.value.receipts[control];
  const [{ receiptToReveal }, element] = [useConsoleState(), useRef<HTMLDivElement>(null)];
  const shouldReveal = receiptToReveal.value === control;
  useEffect(() => {
    if (!shouldReveal) return;
    receiptToReveal.value = null;
    element.current?.scrollIntoView({ block: "nearest" });
    // The button that caused it is usually gone, which leaves focus on an ancestor.
    if (document.activeElement?.contains(element.current)) element.current?.focus({ preventScroll: true });
  }, [shouldReveal]);
  return (
    <>
      {receipt && (
        <div ref={element} class="control-receipt" tabIndex={-1}>
          <Receipt receipt={receipt} />
          {receipt.by.origin === "agent" && (
            <p class="muted small">
              Requested by <ActorLabel actor={receipt.by} />
            </p>
          )}
        </div>
      )}
      {error?.message !== receipt?.happened && <ErrorMessage error={error} />}
    </>
  );
}

/** Returns the most recently used of `controls`. */
export function findLatestControl(receipts: RoomState["receipts"], controls: string[]): string {
  return controls.toSorted((a, b) => (receipts[b]?.seq ?? 0) - (receipts[a]?.seq ?? 0))[0] ?? "";
}
