import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Button } from "./Button.tsx";
import { Icon } from "./Icon.tsx";
import { toggleTheme } from "./theme.ts";

export function Brand({ compact }: { compact?: boolean }) {
  return (
    <a class="brand" href="/">
      <span class="brand-mark">
        <Icon name="sign" />
      </span>
      <span class={compact ? "visually-hidden" : undefined}>Countersign</span>
    </a>
  );
}

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · Countersign` : "Countersign";
  }, [title]);
}

const NAV_LINKS = { "/": "Drills", "/triage": "Triage", "/verify": "Verify", "/viewer": "Replay" };

/** The layout of every page outside a room. `narrow` centres a single card. */
export function Page(props: { title?: string; narrow?: boolean; children: ComponentChildren }) {
  useTitle(props.title);
  return (
    <>
      <header class="site-header">
        <Brand />
        <nav aria-label="Countersign">
          {Object.entries(NAV_LINKS).map(([href, name]) => (
            <a key={href} href={href} aria-current={location.pathname === href ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <Button tone="quiet" icon="theme" aria-label="Switch theme" onClick={toggleTheme} />
      </header>
      <main class={props.narrow ? "page narrow panel stack" : "page"}>{props.children}</main>
    </>
  );
}
