import type {
  Classification,
  ObjectType,
  RunAction,
  RunActionKind,
  Severity,
  Tokens,
  ValueOrigin,
} from "../generated/engine.ts";

export const CLASSIFICATION_LABELS: Record<Classification, [label: string, meaning: string]> = {
  true_positive: ["True positive", "An attack"],
  benign_true_positive: ["Benign true positive", "Real activity, but legitimate"],
  false_positive: ["False positive", "The detection was mistaken"],
  inconclusive: ["Inconclusive", "The evidence does not settle it"],
};

export const SEVERITY_LABELS: Record<Severity, string> = {
  info: "Info",
  low: "Low",
  medium: "Medium",
  high: "High",
  critical: "Critical",
};

export const OBJECT_TYPE_LABELS: Record<ObjectType, string> = {
  ip: "IP address",
  domain: "Domain",
  url: "URL",
  fileSha1: "File SHA-1",
  fileSha256: "File SHA-256",
  senderMailAddress: "Sender",
};

export const ORIGIN_LABELS: Record<ValueOrigin, string> = {
  sensor: "Seen by a sensor",
  unseen: "Seen by no sensor",
  other_event: "From a nearby event",
  other_field: "Only mentioned",
  undetected_file: "Not detected as malware",
  shared_host: "Shared service",
  own_host: "The alert's own host",
  system_file: "System or signed file",
  acting_process: "Acting process",
  mail: "From a mail",
};

const VERBS: Record<RunActionKind, string> = {
  block: "Block",
  unblock: "Unblock",
  isolate: "Isolate",
  restore: "Restore",
  write_back: "Write back to",
};

/** Such as "Block IP address" or "Isolate host". */
export function formatActionName({ kind, type }: Pick<RunAction, "kind" | "type">): string {
  const subject = OBJECT_TYPE_LABELS[type as ObjectType] ?? type;
  return `${VERBS[kind]} ${subject.replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase())}`;
}

/** `2026-06-01 10:05 UTC`. */
export const formatUtcMinutes = (time: string | number) =>
  `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
export const formatUtcTime = (time: string | number) => new Date(time).toISOString().slice(11, 19);

export function formatTokenUsage({ total, output, cached }: Tokens): string {
  const [totalText, outputText, cachedText] = [total, output, cached].map((amount) =>
    amount.toLocaleString("en"),
  );
  return total ? `${totalText} tokens (${outputText} output, ${cachedText} cached)` : "0 tokens";
}
