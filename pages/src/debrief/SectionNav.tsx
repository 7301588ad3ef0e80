import { useEffect, useState } from "preact/hooks";
import { focusSection } from "../ui/focus.ts";

const SECTIONS = ["Lesson", "Score", "Attack", "Timeline", "Rewind", "People", "Notes", "Compare"];

/** Links to the debrief's sections, with the visible one marked. */
export function SectionNav({ hasAttack }: { hasAttack: boolean }) {
  const [current, setCurrent] = useState<string>();
  useEffect(() => {
    const handleScroll = () => {
      const sections = [...document.querySelectorAll(".debrief-section")];
      setCurrent(sections.findLast((section) => section.getBoundingClientRect().top < innerHeight / 4)?.id);
    };
    addEventListener("scroll", handleScroll);
    return () => removeEventListener("scroll", handleScroll);
  }, []);
  return (
    <nav class="debrief-nav screen-only" aria-label="In this debrief">
      {SECTIONS.filter((name) => hasAttack || name !== "Attack").map((name) => {
        const id = name.toLowerCase();
        return (
          <button
            key={id}
            type="button"
            class="tab"
            aria-current={id === current}
            onClick={() => focusSection(id)}
          >
            {name}
          </button>
        );
      })}
    </nav>
  );
}
