import { useEffect, useRef } from "preact/hooks";
import { sortedEntries } from "../client/room-state.ts";
import type { TraceItem } from "../generated/engine.ts";
import { ActionBadge } from "../room/action-status.tsx";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";
import { formatUtcTime } from "./labels.ts";
import { ModelOutput, StreamingModelOutput } from "./ModelOutput.tsx";
import { useRun } from "./run.ts";

interface Turn {
  number: number;
  at: number;
  thoughts: string;
  text: string;
  calls: ToolCall[];
}

interface ToolCall {
  id: string;
  name: string;
  input: string;
  approvalId?: string;
  result?: { ok: boolean; summary: string };
}

const TOOL_ICONS = new Map<string, IconName>([
  ["get_alert", "file"],
  ["check_block_list", "search"],
  ["propose_ioc_block", "shield"],
  ["propose_isolation", "lock"],
  ["submit_verdict", "flag"],
]);

/** Groups the flat trace into turns, attaching to each call its result and the action that it created. */
function groupIntoTurns(
  trace: Record<string, TraceItem>,
  isByAnalyst: (approvalId: string) => boolean,
): Turn[] {
  const turns: Turn[] = [];
  const seenApprovalIds = new Set<string>();
  for (const [id, { at, step }] of sortedEntries(trace)) {
    const calls = turns.at(-1)?.calls;
    const pendingCall = calls?.find((call) => !call.result);
    if (step.type === "turn") turns.push({ ...step, at, calls: [] });
    if (step.type === "tool_call") calls?.push({ ...step, id });
    if (step.type === "tool_result" && pendingCall) pendingCall.result = step;
    if (step.type === "action" && !seenApprovalIds.has(step.approvalId)) {
      seenApprovalIds.add(step.approvalId);
      if (pendingCall && isByAnalyst(step.approvalId)) pendingCall.approvalId ??= step.approvalId;
    }
  }
  return turns;
}

/** Scrolls to new output unless the user has scrolled up, and back to the verdict when the run ends. */
function useAutoScroll(running: boolean) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const column = list.current?.closest(".column");
    if (!running || !list.current || !column) return;
    let previousHeight = column.scrollHeight;
    const isAtBottom = () =>
      column.scrollTop + column.clientHeight >= Math.min(previousHeight, column.scrollHeight) - 4;
    const observer = new ResizeObserver(() => {
      if (isAtBottom()) column.scrollTop = column.scrollHeight;
      previousHeight = column.scrollHeight;
    });
    observer.observe(list.current);
    return () => {
      observer.disconnect();
      if (isAtBottom()) column.scrollTop = 0;
    };
  }, [running]);
  return list;
}

export function Trace() {
  const { view, run, analystSeat } = useRun();
  const { trace, approvals } = view.value;
  const list = useAutoScroll(run.status === "running");
  const turns = groupIntoTurns(trace, (id) => approvals[id]?.by.seat === analystSeat);
  const thinking = run.status === "running" && (turns.at(-1)?.calls.every((call) => call.result) ?? true);
  return (
    <ol ref={list} class="turns" aria-label="The analyst's turns">
      {turns.map(({ number, at, thoughts, text, calls }) => (
        <li key={number} class="stack tight">
          <p class="turn-header">
            <strong>Turn {number + 1}</strong> <time class="muted">{formatUtcTime(at)}</time>
          </p>
          <ModelOutput thinking={thoughts} text={text} />
          {calls.map((call) => (
            <ToolCallItem key={call.id} call={call} />
          ))}
        </li>
      ))}
      {thinking && (
        <li class="stack tight">
          <p class="turn-header">
            <strong>Turn {turns.length + 1}</strong>{" "}
            <span class="muted row">
              <span class="spinner" /> Thinking
            </span>
          </p>
          <StreamingModelOutput />
        </li>
      )}
      {run.status !== "running" && (
        <li class={`stack tight is-${run.status}`}>
          <p class="turn-header">
            <strong>{run.status === "failed" ? "Stopped early" : "Finished"}</strong>
          </p>
          {run.reason && run.verdict && <Untrusted label="Why">{run.reason}</Untrusted>}
        </li>
      )}
    </ol>
  );
}

function ToolCallItem({ call: { name, input, approvalId, result } }: { call: ToolCall }) {
  const { run } = useRun();
  const action = run.actions.find((item) => item.approvalId === approvalId);
  // `input` may be truncated or malformed JSON, so it is searched instead of parsed.
  const subject = action?.value ?? /"(?:value|host|classification)":\s*"([^"]*)"/.exec(input)?.[1];
  const running = !result && run.status === "running";
  return (
    <details class={`tool-call ${result?.ok === false ? "is-refused" : ""}`}>
      <summary>
        {running ? <span class="spinner" /> : <Icon name={TOOL_ICONS.get(name) ?? "warning"} />}
        <span class="tool-call-line mono">
          <strong>{name}</strong> <bdi class="muted">{subject}</bdi>
        </span>
        {action && <ActionBadge action={action} />}
        <Icon name="down" />
        {result && (!action || !result.ok) && <bdi class="tool-call-result small">{result.summary}</bdi>}
      </summary>
      <div class="stack tight">
        <Untrusted mono label="Arguments">
          {input}
        </Untrusted>
        {action && result?.ok && <p class="muted small">Result: {result.summary}</p>}
      </div>
    </details>
  );
}
