import "./evidence.css";
import { useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import type { Content, Row } from "../generated/engine.ts";
import { EmptyState } from "../ui/States.tsx";
import { LogViewer } from "./LogViewer.tsx";
import { ObservedValue } from "./ObservedValue.tsx";
import { SearchInput } from "./search.tsx";

export interface PivotProps {
  /** Called when a user, host or address is selected. By default it becomes the search text. */
  onPivot?(entity: string): void;
}

export function EvidenceContent({ content, onPivot }: PivotProps & { content: Content }) {
  const { situation } = useRoom().view.value;
  const [search, setSearch] = useState("");
  if (content.kind === "gone") {
    return (
      <EmptyState icon="warning" title="This evidence is gone">
        {content.text}
      </EmptyState>
    );
  }
  const texts =
    content.kind === "logs" ? content.lines.map((line) => line.text) : content.rows.map((row) => row.value);
  const pivots = situation?.entities.filter(({ name }) => texts.some((text) => text.includes(name))) ?? [];
  const pivot = onPivot ?? ((name: string) => setSearch(name === search ? "" : name));
  return (
    <div class="stack">
      {(content.kind === "logs" || search) && (
        <SearchInput label="Search this evidence" value={search} onChange={setSearch} />
      )}
      {pivots.length > 0 && (
        <div class="row">
          <span class="muted small">Pivot on</span>
          {pivots.map(({ kind, name }) => (
            <button
              key={name}
              type="button"
              class="chip"
              aria-pressed={name === search}
              onClick={() => pivot(name)}
            >
              <span class="muted">{kind}</span> <span class="mono">{name}</span>
            </button>
          ))}
        </div>
      )}
      {content.kind === "logs" ? (
        <LogViewer lines={content.lines} clipped={content.clipped} search={search} />
      ) : (
        <>
          <EvidenceRows rows={content.rows} search={search} />
          {content.explanation && <p class="explanation">{content.explanation}</p>}
        </>
      )}
    </div>
  );
}

export function EvidenceRows({ rows, search = "" }: { rows: Row[]; search?: string }) {
  return (
    <dl class="evidence-rows">
      {rows.map(({ label, value, untrusted }) => (
        <div key={label + value}>
          <dt>{label}</dt>
          <dd class="mono">
            <ObservedValue text={value} untrusted={untrusted} search={search} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
