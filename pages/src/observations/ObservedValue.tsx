import { Untrusted } from "../ui/Untrusted.tsx";
import { findMatch } from "./search.tsx";

interface Props {
  text: string;
  /** Whether an attacker could have written `text`. */
  untrusted: boolean;
  /** Omits the untrusted frame's visible label, for a list that explains the frame once. */
  compact?: boolean;
  search?: string;
}

/** A value from an observation, with the first match of `search` highlighted. */
export function ObservedValue({ text, untrusted, compact, search = "" }: Props) {
  const start = findMatch(text, search);
  const end = start + search.trim().length;
  const content =
    start < 0 || start === end
      ? text
      : [text.slice(0, start), <mark key={start}>{text.slice(start, end)}</mark>, text.slice(end)];
  if (!untrusted) return <bdi class="mono">{content}</bdi>;
  return (
    <Untrusted mono label={compact ? undefined : "From an external source"}>
      {content}
    </Untrusted>
  );
}
