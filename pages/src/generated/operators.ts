// Generated from the Rust types by `npm run types -- operators`. Do not edit.

export type Classification = "true_positive" | "benign_true_positive" | "false_positive" | "inconclusive";
export type Severity = "info" | "low" | "medium" | "high" | "critical";
export type RunStatus = "running" | "finished" | "failed";
export type RunActionKind = "block" | "unblock" | "isolate" | "restore" | "write_back";
export type Status =
  | "awaiting_human"
  | "granted"
  | "declined"
  | "expired"
  | "withdrawn"
  | "sent"
  | "confirmed"
  | "failed"
  /**
   * In triage, spent and about to be sent.
   */
  | "approved"
  /**
   * In triage, the gate said no.
   */
  | "refused"
  /**
   * In triage, there turned out to be nothing for us to do.
   */
  | "skipped"
  /**
   * In triage, it may or may not have happened, and a person must check.
   */
  | "unknown";
/**
 * What a passkey is asked to sign. `POST /challenges` takes one.
 */
export type Purpose =
  /**
   * With the code from an enrolment link.
   */
  | {
      enrol: string;
      change?: never;
      signIn?: never;
    }
  | {
      signIn: {
        [k: string]: never;
      };
      change?: never;
      enrol?: never;
    }
  | {
      change: Change;
      enrol?: never;
      signIn?: never;
    };
export type Change =
  /**
   * Replaces the settings, unless they are no longer at `revision`.
   */
  | {
      settings: {
        revision: number;
        to: TenantSettings;
      };
      deleteRoom?: never;
      revoke?: never;
    }
  /**
   * An operator's id.
   */
  | {
      revoke: string;
      deleteRoom?: never;
      settings?: never;
    }
  /**
   * A run's id.
   */
  | {
      deleteRoom: string;
      revoke?: never;
      settings?: never;
    };

export interface OperatorTypes {
  challenge: Challenge;
  connection: Connection;
  desk: Desk;
  dispatched: Dispatched;
  inbox: Inbox;
  ledger: LedgerEntryPage;
  new_runs: NewRuns;
  purpose: Purpose;
  runs: RunSummaryPage;
  waiting: Waiting;
}
export interface Challenge {
  challenge: string;
  /**
   * Whose passkey is wanted, if that is known.
   */
  name: string | null;
  /**
   * Goes back with the passkey's answer.
   */
  ticket: string;
}
/**
 * `GET /connection`. It only reads, so it cannot tell whether the key may write.
 */
export interface Connection {
  host: string;
  probes: Probe[];
}
export interface Probe {
  /**
   * It may quote the platform.
   */
  problem: string | null;
  what: string;
}
/**
 * `GET /api/operator`
 */
export interface Desk {
  /**
   * Who signed the settings. Nobody has, at first and after the tenant's URL or token changes.
   */
  changedBy: string | null;
  credentialId: string;
  /**
   * The caller's id among `operators`.
   */
  me: string;
  operators: OperatorView[];
  revision: number;
  sessionEndsAt: number;
  settings: TenantSettings;
  unattendedToday: number;
}
export interface OperatorView {
  enrolledAt: number;
  id: string;
  name: string;
  revokedAt: number | null;
}
/**
 * What operators allow in the tenant.
 */
export interface TenantSettings {
  /**
   * The confidence that an unattended block needs. With none, every block waits.
   */
  bar: number | null;
  dayBudget: number;
  /**
   * The tenant's own domains, addresses and CIDR ranges, which are never blocked.
   */
  own: string[];
  readOnly: boolean;
  /**
   * Unattended blocks in one run, and in the whole tenant over 24 hours.
   */
  runBudget: number;
}
export interface Dispatched {
  alertId: string;
  error: Refusal | null;
  /**
   * The new run, or the one that the alert already had.
   */
  runId: string | null;
  started: boolean;
}
/**
 * Why something was not done, and the one way forward.
 */
export interface Refusal {
  code: string;
  message: string;
  recovery: string;
}
/**
 * `GET /alerts?since=&until=&severity=&cursor=`
 */
export interface Inbox {
  alerts: InboxAlert[];
  /**
   * For the next page, with the same filters.
   */
  cursor: string | null;
  total: number | null;
}
export interface InboxAlert {
  createdAt: string;
  id: string;
  /**
   * The latest run on it.
   */
  run: RunSummary | null;
  severity: Severity;
  /**
   * Untrusted.
   */
  title: string;
}
export interface RunSummary {
  alertId: string;
  classification: Classification | null;
  commander: string | null;
  /**
   * Actions that were held back because the tenant was read-only.
   */
  heldBack: number;
  runId: string;
  severity: Severity;
  /**
   * When its first step was taken.
   */
  startedAt: number | null;
  status: RunStatus;
  /**
   * Untrusted.
   */
  title: string;
  /**
   * Writes that failed, or whose outcome is unknown.
   */
  troubled: number;
  /**
   * Approved writes that have not settled.
   */
  underWay: number;
  waiting: number;
}
/**
 * `GET /runs` and `GET /ledger`, newest first.
 */
export interface LedgerEntryPage {
  /**
   * Gives the older ones, if there are any.
   */
  cursor: string | null;
  items: LedgerEntry[];
}
/**
 * A write to the tenant that was approved or ran unattended, with the latest that is known of it.
 */
export interface LedgerEntry {
  alertId: string;
  approvalId: string;
  approvedAt: number;
  /**
   * The operator whose passkey signed it.
   */
  approvedBy: string | null;
  detail: string | null;
  kind: RunActionKind;
  runId: string;
  status: Status;
  type: string;
  unattended: boolean;
  undoneBy: string | null;
  updatedAt: number;
  /**
   * Untrusted, like `detail`.
   */
  value: string;
}
/**
 * `POST /runs`
 */
export interface NewRuns {
  alerts: WantedRun[];
}
export interface WantedRun {
  /**
   * To triage an alert again, the id of its latest run.
   */
  after: string | null;
  alertId: string;
}
/**
 * `GET /runs` and `GET /ledger`, newest first.
 */
export interface RunSummaryPage {
  /**
   * Gives the older ones, if there are any.
   */
  cursor: string | null;
  items: RunSummary[];
}
/**
 * An item of `GET /approvals`.
 */
export interface Waiting {
  alertId: string;
  /**
   * Untrusted, like `words` and `note`.
   */
  alertTitle: string;
  approvalId: string;
  card: Card;
  challenge: string;
  expiresAt: number;
  /**
   * What a write-back would add to the alert.
   */
  note: string | null;
  reasons: string[];
  runId: string;
  severity: Severity;
  words: string | null;
}
/**
 * The catalogue's words for an action. Nothing a seat typed is in here.
 */
export interface Card {
  consequence: string;
  target: string | null;
  title: string;
}
