import { IconButton, KindIcon } from "./Icon.tsx";
import type { Scene } from "./scene.ts";
import { splitTimestamp } from "./timeline.ts";

const MAX_NEIGHBOURS = 12;

interface Props {
  scene: Scene;
  id?: string;
  onSelect(id: string): void;
  onClose(): void;
}

export function NodeDetails({ scene, id, onSelect, onClose }: Props) {
  const node = id === undefined ? undefined : scene.nodes.get(id);
  const firstVisit = scene.steps.find(({ side, nodeId }) => side === "attacker" && nodeId === id);
  const incidentEdges = scene.network.edges.filter(({ source, target }) => source === id || target === id);
  const neighbours = [...new Set(incidentEdges.flatMap(({ source, target }) => [source, target]))].filter(
    (endpoint) => endpoint !== id,
  );
  return (
    <section
      class="replay-details"
      aria-label="Node details"
      onKeyDown={(event) => event.key === "Escape" && onClose()}
    >
      <div class="replay-details-header">
        <KindIcon kind={node?.kind} />
        <strong role="status">{node ? scene.getNodeName(node.id) : "No node is selected"}</strong>
        <IconButton icon="close" label="Close details" onClick={onClose} />
      </div>
      {node && (
        <dl>
          <dt>Id</dt>
          <dd>
            <code>{node.id}</code>
          </dd>
          <dt>Kind</dt>
          <dd>{node.kind ?? "Not given"}</dd>
          {firstVisit && (
            <>
              <dt>Reached</dt>
              <dd class="replay-meta">
                Step {firstVisit.number} at {splitTimestamp(firstVisit.timestamp).time}
                {firstVisit.technique && <span class="replay-technique">{firstVisit.technique}</span>}
              </dd>
            </>
          )}
          <dt>Links</dt>
          <dd class="replay-links">
            {neighbours.length === 0 && "None"}
            {neighbours.slice(0, MAX_NEIGHBOURS).map((other) => (
              <button key={other} type="button" onClick={() => onSelect(other)}>
                {scene.getNodeName(other)}
              </button>
            ))}
            {neighbours.length > MAX_NEIGHBOURS && <span>and {neighbours.length - MAX_NEIGHBOURS} more</span>}
          </dd>
        </dl>
      )}
    </section>
  );
}
