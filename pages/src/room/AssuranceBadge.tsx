import type { Assurance } from "../generated/engine.ts";
import { Badge } from "../ui/Panel.tsx";

const LABELS: Record<Assurance, [label: string, description: string]> = {
  passkey: ["Signed with a passkey", "Signed with a passkey"],
  token: ["Session token", "Approved with a session token, not a passkey"],
  auto: ["Automatic", "Approved automatically, not by a person"],
};

export const describeAssurance = (assurance: Assurance) => LABELS[assurance][1];

export function AssuranceBadge({ assurance }: { assurance: Assurance }) {
  const [label, description] = LABELS[assurance];
  return (
    <span title={description}>
      <Badge
        tone={assurance === "passkey" ? "good" : "neutral"}
        icon={assurance === "passkey" ? "lock" : "shield"}
      >
        {label}
      </Badge>
    </span>
  );
}
