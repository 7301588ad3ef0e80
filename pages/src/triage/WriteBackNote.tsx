import { Untrusted } from "../ui/Untrusted.tsx";

/** The note that a write-back would add to the alert, for the approver to review. */
export function WriteBackNote({ note }: { note: string }) {
  return (
    <details class="collapsible small">
      <summary>The note, as it will be sent</summary>
      <Untrusted mono>{note}</Untrusted>
    </details>
  );
}
