import { OBJECT_TYPE_LABELS } from "./labels.ts";
import { useRun } from "./run.ts";

export function BlockList() {
  const { blockList, status } = useRun().run;
  if (!blockList?.length) {
    const unavailableText = status === "running" ? "It has not been read yet." : "It could not be read.";
    return <p class="muted">{blockList ? "The tenant's block list is empty." : unavailableText}</p>;
  }
  return (
    <div class="stack">
      <p class="muted small">The tenant's newest suspicious objects, as last read from the platform.</p>
      <ul class="divided-list block-list" aria-label="Block list">
        {blockList.map(({ type, value, blocking, expires }) => (
          <li key={type + value.untrusted}>
            <span class="muted small">{OBJECT_TYPE_LABELS[type]}</span>
            <bdi class="mono">{value.untrusted}</bdi>
            <span class="muted small">
              {blocking ? "Blocking" : "Not blocking"}
              {expires && ` until ${expires.slice(0, 10)}`}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
