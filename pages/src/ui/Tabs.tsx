import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props<Id extends string> {
  label: string;
  tabs: readonly { id: Id; label: string; note?: string | number }[];
  current: Id;
  onChange(id: Id): void;
  class?: string;
  /** The current tab's content. */
  children: ComponentChildren;
}

export function Tabs<Id extends string>({
  label,
  tabs,
  current,
  onChange,
  class: className,
  children,
}: Props<Id>) {
  const idPrefix = useId();
  const handleKeyDown = (event: KeyboardEvent) => {
    const currentIndex = tabs.findIndex((tab) => tab.id === current);
    const nextIndex = {
      ArrowRight: (currentIndex + 1) % tabs.length,
      ArrowLeft: currentIndex - 1,
      Home: 0,
      End: -1,
    }[event.key];
    const tab = nextIndex === undefined ? undefined : tabs.at(nextIndex);
    if (!tab) return;
    event.preventDefault();
    onChange(tab.id);
    document.getElementById(idPrefix + tab.id)?.focus();
  };
  return (
    <div class={`tabs ${className ?? ""}`}>
      <div role="tablist" aria-label={label} onKeyDown={handleKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab.id}
            type="button"
            role="tab"
            id={idPrefix + tab.id}
            aria-selected={tab.id === current}
            tabIndex={tab.id === current ? 0 : -1}
            onClick={() => onChange(tab.id)}
          >
            {tab.label} {tab.note ? <span class="tab-note">{tab.note}</span> : null}
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a panel that scrolls must be reachable by keyboard */}
      <div key={current} role="tabpanel" tabIndex={0} aria-labelledby={idPrefix + current}>
        {children}
      </div>
    </div>
  );
}
