// Search results across the evidence that has been read, with shortcuts for a user, host or address.
import { useRoom } from "../client/room.ts";
import type { Content, EvidenceView } from "../generated/engine.ts";
import { EvidenceRows } from "../observations/EvidenceContent.tsx";
import { matchesSearch } from "../observations/search.tsx";
import { Button } from "../ui/Button.tsx";
import { formatCount } from "../ui/format.ts";
import { EmptyState } from "../ui/States.tsx";
import { useConsoleState } from "./console-state.ts";

interface Props {
  search: string;
  evidence: EvidenceView[];
  getContent(item: EvidenceView): Content | undefined;
}

export function SearchResults({ search, evidence, getContent }: Props) {
  const { view, me } = useRoom();
  const consoleState = useConsoleState();
  const { incident, situation } = view.value;
  const query = search.toLowerCase();
  const matchesQuery = (text: string) => matchesSearch(text, search);
  const entity = situation?.entities.find(({ name }) => name.toLowerCase() === query);
  const results = evidence.flatMap((item) => {
    const content = getContent(item);
    const rows =
      content?.kind === "rows" ? content.rows.filter((row) => matchesQuery(`${row.label} ${row.value}`)) : [];
    return rows.length || matchesQuery(item.title) ? [{ item, rows }] : [];
  });
  const searchLogs = () => {
    consoleState.logFilter.value = search;
    consoleState.workspaceTab.value = "logs";
    consoleState.focusRequest.value = { to: "workspace" };
  };
  const showActionsForEntity = () => {
    consoleState.target.value = entity ? { name: entity.name } : null;
    consoleState.showResponseTab("actions");
  };
  return (
    <>
      <div>
        <p class="eyebrow" role="status">
          {entity?.kind ?? "Search"} · in {formatCount(results.length, "piece")} of evidence
        </p>
        <h3>
          <bdi>{search}</bdi>
        </h3>
      </div>
      {me.value.canRespond && (
        <div class="row">
          {Boolean(incident?.services.length) && (
            <Button size="small" icon="search" onClick={searchLogs}>
              Look for it in the logs
            </Button>
          )}
          {entity && incident?.actions.some(({ targets }) => targets.includes(entity.kind)) && (
            <Button size="small" icon="bolt" onClick={showActionsForEntity}>
              Act on this {entity.kind}
            </Button>
          )}
        </div>
      )}
      {results.length === 0 && (
        <EmptyState icon="search" title="Nothing you have read mentions it">
          Evidence that you have not opened is not searched.
        </EmptyState>
      )}
      {results.map(({ item, rows }) => (
        <div key={item.id} class="search-result stack tight">
          <Button tone="quiet" size="small" icon="file" onClick={() => consoleState.showEvidence(item.id)}>
            {item.title}
          </Button>
          {rows.length > 0 && <EvidenceRows rows={rows} search={search} />}
        </div>
      ))}
    </>
  );
}
