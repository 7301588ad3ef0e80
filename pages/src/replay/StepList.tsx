// The replay as a list. It is also the accessible alternative to the map.
import { useEffect, useRef } from "preact/hooks";
import { Icon } from "./Icon.tsx";
import type { Playback } from "./playback.ts";
import type { Scene } from "./scene.ts";
import { splitTimestamp } from "./timeline.ts";

export function StepList({ scene, playback }: { scene: Scene; playback: Playback }) {
  const { steps, getNodeName } = scene;
  const list = useRef<HTMLOListElement>(null);
  const reached = playback.reached.value;
  const lastAttack = steps.findLastIndex(({ side }) => side === "attacker");

  // Scrolls only the list. `scrollIntoView` would also scroll the page, and Vigil's page around the frame.
  useEffect(() => {
    const row = list.current?.children[reached];
    if (!list.current || !(row instanceof HTMLElement)) return;
    const minScrollTop = row.offsetTop + row.offsetHeight - list.current.clientHeight;
    list.current.scrollTop = Math.min(row.offsetTop, Math.max(minScrollTop, list.current.scrollTop));
  }, [reached]);

  return (
    <ol ref={list} class="replay-steps" aria-label="Steps">
      {steps.map(({ start, side, number, nodeId, label, technique, timestamp, hop }, index) => {
        const { date, time } = splitTimestamp(timestamp);
        const newDay = date !== undefined && date !== splitTimestamp(steps[index - 1]?.timestamp ?? "").date;
        return (
          <li key={start} data-side={side} data-past={index <= reached ? "" : undefined}>
            {newDay && <p class="replay-day">{date}</p>}
            {index > 0 && index === lastAttack + 1 && (
              <p class="replay-attack-end">No attacker step after this point</p>
            )}
            <button
              type="button"
              aria-current={index === reached ? "step" : undefined}
              onClick={() => playback.goTo(index)}
            >
              <span class="replay-bullet">
                <span class="visually-hidden">{side} </span>
                {number ?? <Icon name="shield" />}
              </span>
              <span class="replay-step">
                <strong>{nodeId === undefined ? "Responders" : getNodeName(nodeId)}</strong>
                {label && <span>{label}</span>}
                <span class="replay-meta">
                  <time>{time}</time>
                  {technique && <span class="replay-technique">{technique}</span>}
                </span>
                {hop && !hop.linked && (
                  <span class="replay-meta">No known link from {getNodeName(hop.from)}</span>
                )}
              </span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}
