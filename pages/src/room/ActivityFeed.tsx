import { useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import type { FeedItem } from "../generated/engine.ts";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { Button } from "../ui/Button.tsx";
import { formatDuration, formatUtcSeconds } from "../ui/format.ts";
import { EmptyState } from "../ui/States.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";

const PAGE_SIZE = 60;

/** Newest first, so that new items never require scrolling. */
export function ActivityFeed({ filter }: { filter?: (item: FeedItem) => boolean }) {
  const { feed, room } = useRoom().view.value;
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE);
  const items = filter ? feed.filter(filter) : feed;
  if (!items.length) return <EmptyState icon="pulse" title="Nothing has happened yet" />;
  return (
    <div class="stack">
      <ol class="feed" aria-label="Activity">
        {items
          .slice(-visibleCount)
          .map((item) => (
            <FeedLine key={`${item.seq} ${item.text}`} item={item} absoluteTime={room.mode === "triage"} />
          ))
          .reverse()}
      </ol>
      {items.length > visibleCount && (
        <Button size="small" onClick={() => setVisibleCount(visibleCount + PAGE_SIZE)}>
          Show earlier
        </Button>
      )}
    </div>
  );
}

/** Drills show elapsed time. An audit trail uses `absoluteTime`, to correlate with other tools' logs. */
export function FeedLine({ item, absoluteTime }: { item: FeedItem; absoluteTime?: boolean }) {
  const at = absoluteTime ? item.at : undefined;
  return (
    <li class={`feed-line is-${item.kind} ${at ? "absolute-time" : ""}`}>
      <time class="muted">{at ? formatUtcSeconds(at) : formatDuration(item.ms)}</time>
      <div class="stack tight">
        <p>
          {item.by.seat && <ActorLabel actor={item.by} />} {item.text}
        </p>
        {item.quote && <Untrusted>{item.quote}</Untrusted>}
      </div>
    </li>
  );
}
