import "./real-tenant.css";
import type { ComponentChildren } from "preact";
import { Icon } from "../ui/Icon.tsx";

interface Props {
  readOnly: boolean;
  /** The model that receives alert content: null for the rule-based analyst, undefined while loading. */
  model?: string | null;
  children?: ComponentChildren;
}

export function RealTenantBanner({ readOnly, model = "the configured model", children }: Props) {
  return (
    <section class="real-tenant" aria-label="Real tenant">
      <strong>
        <Icon name="warning" /> Real tenant{readOnly && ", read-only"}
      </strong>
      <p>
        {readOnly
          ? "Nothing is sent: a run shows what it would have done."
          : "Actions here change production."}{" "}
        Alert content goes to {model ?? "no model"}.
      </p>
      {children}
    </section>
  );
}
