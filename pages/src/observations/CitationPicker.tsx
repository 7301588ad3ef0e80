import { useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { listObservationRefs, ObservationSummary } from "./Citations.tsx";

interface Props {
  /** The most citations that the tool accepts. */
  limit: number;
  defaultIds?: string[];
}

/** Checkboxes named `cites`, one per observation. At `limit`, the unchecked ones are disabled. */
export function CitationPicker({ limit, defaultIds = [] }: Props) {
  const observations = listObservationRefs(useRoom().view.value);
  const [checkedIds, setCheckedIds] = useState(defaultIds);
  const isFull = checkedIds.length >= limit;
  const handleInput = ({ currentTarget }: { currentTarget: HTMLElement }) =>
    setCheckedIds(
      Array.from(currentTarget.querySelectorAll<HTMLInputElement>(":checked"), ({ value }) => value),
    );
  const hint = isFull ? `${limit} is the limit. Clear one to cite another` : `Up to ${limit}`;
  return (
    <fieldset onInput={handleInput}>
      <legend class="label">
        Cite{" "}
        <span class="muted" aria-live="polite">
          {observations.length ? hint : "Nothing has been observed yet"}
        </span>
      </legend>
      <div class="citation-picker">
        {observations.map((observation) => (
          <label key={observation.id} class="choice small">
            <input
              type="checkbox"
              name="cites"
              value={observation.id}
              defaultChecked={defaultIds.includes(observation.id)}
              disabled={isFull && !checkedIds.includes(observation.id)}
            />
            <ObservationSummary observation={observation} />
          </label>
        ))}
      </div>
    </fieldset>
  );
}
