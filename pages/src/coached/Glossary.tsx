// The scenario's glossary terms, explained in popovers.
import { useRoom } from "../client/room.ts";
import "./glossary.css";

const useTerms = () => Object.entries(useRoom().view.value.incident?.glossary ?? {});

/** One popover per term, shared by all of its occurrences. */
export function Glossary() {
  return useTerms().map(([term, meaning], index) => (
    <div key={term} id={`term-${index}`} class="term-meaning" popover="auto">
      <strong>{term}</strong>
      <p>{meaning}</p>
    </div>
  ));
}

/** Renders `text` with the first occurrence of each term as a button that opens its definition. */
export function GlossaryText({ text }: { text: string }) {
  const matches = useTerms().flatMap(([term], index) => {
    const pattern = term.replace(/[^\p{L}\p{N}]/gu, ".");
    const match = new RegExp(`(?<![\\w-])${pattern}s?(?![\\w-])`, "iu").exec(text);
    return match?.[0] ? [{ index, from: match.index, word: match[0] }] : [];
  });
  let offset = 0;
  const parts = matches
    .sort((a, b) => a.from - b.from || b.word.length - a.word.length)
    .flatMap(({ index, from, word }) => {
      if (from < offset) return [];
      const before = text.slice(offset, from);
      offset = from + word.length;
      return [
        before,
        <button key={index} type="button" class="term" popovertarget={`term-${index}`}>
          {word}
        </button>,
      ];
    });
  return [...parts, text.slice(offset)];
}
