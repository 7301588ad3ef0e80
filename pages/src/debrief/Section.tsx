import type { ComponentChildren } from "preact";

interface Props {
  id: string;
  title: string;
  description?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ id, title, description, actions, children }: Props) {
  return (
    <section id={id} class="debrief-section" aria-label={title} tabIndex={-1}>
      <div class="debrief-section-header">
        <div>
          <h2>{title}</h2>
          {description && <p class="muted">{description}</p>}
        </div>
        {actions && <div class="row screen-only">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
