// The evidence list, the selected item, and a search across everything that has been read.
import { useEffect, useRef } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import { type Content, type EvidenceView, QueryLogsLengths } from "../generated/engine.ts";
import { EvidenceContent } from "../observations/EvidenceContent.tsx";
import { SearchInput } from "../observations/search.tsx";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { formatScenarioTime } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { EmptyState, ErrorMessage, Loading } from "../ui/States.tsx";
import { ControlReceipt } from "./ControlReceipt.tsx";
import { useConsoleState } from "./console-state.ts";
import { useEvidenceContents, useOpenEvidence } from "./evidence.ts";
import { GlossaryText } from "./Glossary.tsx";
import { SearchResults } from "./SearchResults.tsx";
import "./evidence-browser.css";

const GROUPS = [
  ["artifact", "Records"],
  ["check", "Diagnostics"],
] as const;

export function EvidenceBrowser() {
  const { view, me } = useRoom();
  const [consoleState, openEvidence, task] = [useConsoleState(), useOpenEvidence(), useAsyncTask()];
  const { getContent, error } = useEvidenceContents();
  const evidence = view.value.situation?.evidence ?? [];
  const search = consoleState.search.value.trim();
  const selectedId = consoleState.evidence.value;
  const latest = sortedEntries(view.value.observations).findLast(([, one]) => one.evidence)?.[1].evidence;
  const current = search ? undefined : evidence.find(({ id }) => id === (selectedId ?? latest));
  const content = current && getContent(current);
  const reader = useRef<HTMLElement>(null);
  const readEvidence = (item: EvidenceView) => task.run(() => openEvidence(item));
  useEffect(() => {
    reader.current?.scrollTo(0, 0);
    // On a phone the item opens below the list.
    if (selectedId && me.value.canAct) reader.current?.scrollIntoView({ block: "nearest" });
  }, [selectedId, content]);

  return (
    <div class="evidence-browser">
      <div class="evidence-browser-list">
        <SearchInput
          label="Search the evidence"
          placeholder="Search what you have read"
          maxLength={QueryLogsLengths.filter}
          value={consoleState.search.value}
          onChange={(value) => (consoleState.search.value = value)}
        />
        {GROUPS.map(([kind, title]) => {
          const items = evidence.filter((item) => item.kind === kind);
          return (
            items.length > 0 && (
              <div key={kind}>
                <h3 class="eyebrow">{title}</h3>
                <ul>
                  {items.map((item) => (
                    <li key={item.id}>
                      <button
                        type="button"
                        class={`evidence-item ${item.observation ? "read" : ""}`}
                        aria-current={item === current || undefined}
                        onClick={() =>
                          item.observation || !me.value.canRespond
                            ? consoleState.showEvidence(item.id)
                            : readEvidence(item)
                        }
                      >
                        <span>{item.title}</span>
                        <span class="muted small">{item.source}</span>
                        <ReadState item={item} />
                      </button>
                    </li>
                  ))}
                </ul>
              </div>
            )
          );
        })}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard */}
      <section ref={reader} class="evidence-browser-reader stack" aria-label="Open evidence" tabIndex={0}>
        <ErrorMessage error={task.error ?? error} />
        {search ? (
          <SearchResults search={search} evidence={evidence} getContent={getContent} />
        ) : current ? (
          <EvidenceDetails
            item={current}
            content={content}
            busy={task.busy}
            onRead={() => readEvidence(current)}
          />
        ) : (
          <EmptyState icon="file" title="Pick a piece of evidence">
            {view.value.room.clockKind === "stepped" &&
              "Opening one advances the clock by the seconds shown beside it. The clock is paused while you read."}
          </EmptyState>
        )}
      </section>
    </div>
  );
}

function ReadState({ item: { observation, gone, cost } }: { item: EvidenceView }) {
  if (!observation) return <span class="evidence-item-state muted small tabular-nums">{cost} s</span>;
  return (
    <span class={`evidence-item-state ${gone ? "gone" : ""}`}>
      <Icon name={gone ? "warning" : "check"} />
      <span class="visually-hidden">{gone ? "Gone" : "Read"}</span>
    </span>
  );
}

interface EvidenceDetailsProps {
  item: EvidenceView;
  content: Content | undefined;
  busy: boolean;
  onRead(): void;
}

function EvidenceDetails({ item, content, busy, onRead }: EvidenceDetailsProps) {
  const { view, me, token } = useRoom();
  const { explained, pivot } = useConsoleState();
  const { incident, observations } = view.value;
  const observation = observations[item.observation ?? ""];
  const explanation = content?.kind === "rows" && content.explanation;
  return (
    <>
      <div class="evidence-item-header">
        <div>
          <p class="eyebrow">
            <GlossaryText text={item.source} />
          </p>
          <h3>{item.title}</h3>
        </div>
        {explanation && (
          <div class="row">
            {[false, true].map((showExplanation) => (
              <Button
                key={showExplanation}
                size="small"
                aria-pressed={explained.value === showExplanation}
                onClick={() => (explained.value = showExplanation)}
              >
                {showExplanation ? "Explained" : "Raw"}
              </Button>
            ))}
          </div>
        )}
      </div>
      {explanation && explained.value && (
        <p class="explanation">
          <GlossaryText text={explanation} />
        </p>
      )}
      {content ? (
        <EvidenceContent
          content={content.kind === "rows" ? { ...content, explanation: null } : content}
          onPivot={pivot}
        />
      ) : item.observation && token ? (
        <Loading />
      ) : (
        <p class="muted">{item.about}</p>
      )}
      <ControlReceipt control={`evidence:${item.id}`} />
      <div class="row muted small">
        {observation && incident ? (
          <span>As it was at {formatScenarioTime(incident.startsAt, observation.worldMs)}</span>
        ) : (
          !item.observation && "Nobody has opened this."
        )}
        {me.value.canRespond && (
          <Button
            size="small"
            class="push-right"
            icon={item.observation ? "retry" : "file"}
            guarded
            busy={busy}
            onClick={onRead}
          >
            {item.observation ? "Read it again" : `Open it (${item.cost} s)`}
          </Button>
        )}
      </div>
    </>
  );
}
