import { useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import type { Level, LogLine } from "../generated/engine.ts";
import { Button } from "../ui/Button.tsx";
import { formatCount, formatScenarioTime } from "../ui/format.ts";
import { EmptyState } from "../ui/States.tsx";
import { ObservedValue } from "./ObservedValue.tsx";
import { matchesSearch } from "./search.tsx";

const LEVELS: Level[] = ["ERROR", "WARN", "INFO", "DEBUG"];

export function LogViewer({
  lines,
  clipped,
  search,
}: {
  lines: LogLine[];
  clipped: boolean;
  search: string;
}) {
  const startsAt = useRoom().view.value.incident?.startsAt ?? "";
  const [level, setLevel] = useState<Level | null>(null);
  const [grouped, setGrouped] = useState(false);
  const matchingLines = lines.filter((line) => matchesSearch(line.text, search));
  const visibleLines = matchingLines.filter((line) => !level || line.level === level).reverse();
  const groups = grouped
    ? [...Map.groupBy(visibleLines, (line) => line.pattern).values()]
    : visibleLines.map((line) => [line]);
  return (
    <>
      <div class="row">
        {LEVELS.filter((option) => lines.some((line) => line.level === option)).map((option) => (
          <Button
            key={option}
            size="small"
            aria-pressed={option === level}
            onClick={() => setLevel(option === level ? null : option)}
          >
            {option} {matchingLines.filter((line) => line.level === option).length}
          </Button>
        ))}
        <Button size="small" aria-pressed={grouped} onClick={() => setGrouped(!grouped)}>
          Group repeats
        </Button>
        <span class="muted small push-right" role="status">
          {formatCount(visibleLines.length, "line")}, newest first
        </span>
      </div>
      {visibleLines.length === 0 ? (
        <EmptyState icon="search" title="No line matches" />
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard
        <ol class="log mono" tabIndex={0} aria-label="Log lines">
          {groups.map(([line, ...repeats]) =>
            line ? (
              <li key={`${line.atMs} ${line.pattern}`} class={`is-${line.level}`}>
                <time class="muted">{formatScenarioTime(startsAt, line.atMs)}</time>
                <span class="log-level">{line.level}</span>
                <span class="log-text">
                  <ObservedValue text={line.text} untrusted={line.untrusted} search={search} />
                </span>
                {repeats.length > 0 && <strong>×{repeats.length + 1}</strong>}
              </li>
            ) : null,
          )}
        </ol>
      )}
      {clipped && (
        <p class="muted small">
          Older repeated lines were omitted. Lines that occur only once are always shown.
        </p>
      )}
    </>
  );
}
