import { useState } from "preact/hooks";
import type { AlertObservation } from "../generated/engine.ts";
import { AlertObservationList } from "../observations/AlertObservationList.tsx";
import { matchesSearch, SearchInput } from "../observations/search.tsx";
import { Button } from "../ui/Button.tsx";
import { useDraft } from "../ui/draft-hooks.ts";
import { formatCount } from "../ui/format.ts";
import { Panel } from "../ui/Panel.tsx";
import { EmptyState } from "../ui/States.tsx";
import { useRun } from "./run.ts";

export function AlertObservations() {
  const { alert, run } = useRun();
  const [search, setSearch] = useDraft("observation search", "");
  const [citedOnly, setCitedOnly] = useState(false);
  const { observations, heading } = alert;
  const cited = run.verdict?.cites ?? [];
  const matches = ({ id, name, value, on, addresses, techniques }: AlertObservation) =>
    (!citedOnly || cited.includes(id)) &&
    matchesSearch([id, name, value.untrusted, on?.untrusted, addresses, techniques].join(" "), search);
  const matchingIds = new Set(observations.filter(matches).flatMap(({ id, of }) => [id, of]));
  const visible = observations.filter(({ id }) => matchingIds.has(id));
  const omittedCount = heading.omitted + heading.omittedContext;
  return (
    <Panel title="Observations" note={observations.length}>
      <div class="form-inline">
        <SearchInput label="Search the observations" value={search} onChange={setSearch} />
        {run.verdict && (
          <Button aria-pressed={citedOnly} onClick={() => setCitedOnly(!citedOnly)}>
            Cited {cited.length}
          </Button>
        )}
      </div>
      <p class="muted small">Text in a dashed frame is untrusted: an attacker may have written it.</p>
      {omittedCount > 0 && (
        <p class="small">
          <strong>This alert is too large to show in full.</strong> The analyst did not see{" "}
          {formatCount(heading.omitted, "observation")} of its own events and {heading.omittedContext} of
          nearby ones.
        </p>
      )}
      {visible.length ? (
        <AlertObservationList observations={visible} citedIds={cited} search={search} />
      ) : (
        <EmptyState icon="search" title="No observation matches" />
      )}
    </Panel>
  );
}
