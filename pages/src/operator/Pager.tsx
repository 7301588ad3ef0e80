import { useState } from "preact/hooks";
import { Button } from "../ui/Button.tsx";

/** The cursors of the pages visited so far. The first page has none. */
export function usePagination() {
  const [cursors, setCursors] = useState<string[]>([]);
  return { cursors, setCursors, cursor: cursors.at(-1) ?? "" };
}

export function Pager(props: { pagination: ReturnType<typeof usePagination>; nextCursor?: string | null }) {
  const { nextCursor, pagination } = props;
  const { cursors, setCursors } = pagination;
  if (!nextCursor && !cursors.length) return null;
  return (
    <nav class="row" aria-label="Pages">
      <Button
        size="small"
        icon="left"
        busy={!cursors.length}
        onClick={() => setCursors(cursors.slice(0, -1))}
      >
        Newer
      </Button>
      <span class="muted small">Page {cursors.length + 1}</span>
      <Button
        size="small"
        icon="right"
        busy={!nextCursor}
        onClick={() => nextCursor && nextCursor !== pagination.cursor && setCursors([...cursors, nextCursor])}
      >
        Older
      </Button>
    </nav>
  );
}
