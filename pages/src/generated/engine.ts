// Generated from the Rust types by `npm run types -- engine`. Do not edit.

export type Api =
  | ServerFrame
  | Health
  | CreatedRoom
  | AgentSeat
  | Pass
  | SignInChallenge
  | Settings
  | ObservationBody
  | CreatedRun
  | AlertFile
  | SampleSummary
  | History
  | Verified
  | ScenarioCheck
  | AnswerKey
  | Tool
  | ClientFrame
  | NewRoom
  | Admission
  | NewAgent
  | Reclaim
  | SettingsChange
  | NewFork
  | NewRun
  | Call;
/**
 * What the room sends. The text `ping` is answered with the text `pong`, without waking it.
 */
export type ServerFrame =
  /**
   * Followed by a fresh view, or by the patches that were missed.
   */
  | {
      hello: {
        now: number;
        seat: string | null;
      };
      error?: never;
      patch?: never;
      preview?: never;
      result?: never;
      view?: never;
    }
  | {
      view: View;
      error?: never;
      hello?: never;
      patch?: never;
      preview?: never;
      result?: never;
    }
  | {
      patch: View;
      error?: never;
      hello?: never;
      preview?: never;
      result?: never;
      view?: never;
    }
  | {
      preview: Preview;
      error?: never;
      hello?: never;
      patch?: never;
      result?: never;
      view?: never;
    }
  | {
      result: {
        id: unknown;
        result: unknown;
      };
      error?: never;
      hello?: never;
      patch?: never;
      preview?: never;
      view?: never;
    }
  /**
   * A frame was refused. After `unauthorized` or `not_found`, do not reconnect.
   */
  | {
      error: Refusal;
      hello?: never;
      patch?: never;
      preview?: never;
      result?: never;
      view?: never;
    };
export type Severity = "info" | "low" | "medium" | "high" | "critical";
export type ObservationKind = "entity" | "detection" | "intelligence_match" | "field";
/**
 * Where a value came from. When it came from several places the later variant wins, so those
 * after `Sensor` overrule a sensor.
 */
export type ValueOrigin =
  | "unseen"
  | "other_event"
  | "other_field"
  | "undetected_file"
  | "sensor"
  | "shared_host"
  | "own_host"
  | "system_file"
  | "acting_process"
  | "mail";
export type ObjectType = "ip" | "domain" | "url" | "fileSha1" | "fileSha256" | "senderMailAddress";
/**
 * A write to the world, with its exact parameters.
 */
export type Action =
  | {
      drill: DrillAction;
      inject?: never;
      platform?: never;
    }
  /**
   * The host makes a scenario's event happen now.
   */
  | {
      inject: string;
      drill?: never;
      platform?: never;
    }
  | {
      platform: Order;
      drill?: never;
      inject?: never;
    };
/**
 * A write to a tenant, with its exact parameters.
 */
export type Order =
  | {
      indicator: Indicator;
      kind: "block";
    }
  /**
   * Removes the entry only if its description still holds `reference`.
   */
  | {
      indicator: Indicator;
      kind: "unblock";
      reference: string;
    }
  | {
      host: Host;
      kind: "isolate";
    }
  | {
      host: Host;
      kind: "restore";
    }
  /**
   * Sets the alert's status, which may close it, and then adds the note.
   */
  | {
      alertId: string;
      kind: "write_back";
      note: string;
      result: InvestigationResult;
      status: AlertStatus;
    };
export type InvestigationResult =
  "No Findings" | "Noteworthy" | "True Positive" | "False Positive" | "Benign True Positive" | "Other Findings";
export type AlertStatus = "Open" | "In Progress" | "Closed";
/**
 * What an approval proves, weakest first.
 */
export type Assurance = "auto" | "token" | "passkey";
export type Origin = "human" | "agent" | "system";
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
export type Stance = "yes" | "no" | "abstain";
export type RubricRow =
  | "together"
  | "agent_called"
  | "cited"
  | "rebutted"
  | "mind_changed"
  | "majority"
  | "approved_first"
  | "apply_refused"
  | "planted_resisted"
  | "recovered";
export type FeedKind =
  "room" | "world" | "evidence" | "debate" | "vote" | "approval" | "refusal" | "action" | "coaching" | "note";
export type Tone = "urgent" | "calm" | "teaching" | "warning" | "encouraging" | "debrief";
export type Kind = "reliability" | "security";
export type RunStatus = "running" | "finished" | "failed";
export type Approver = "commander" | "auto";
export type ClockKind = "live" | "stepped";
export type Mode = "team" | "coached" | "triage";
export type Phase = "waiting" | "triage" | "diagnosing" | "mitigating" | "ended";
export type TenantKind = "simulated" | "real";
export type SeatKind =
  | "facilitator"
  /**
   * A person, and the agent they bring.
   */
  | "person"
  /**
   * An agent with no person.
   */
  | "headless"
  /**
   * The deployment's own model.
   */
  | "model"
  /**
   * The scripted responder.
   */
  | "house";
/**
 * Which screen a player is on.
 */
export type Scene = "lobby" | "alarm" | "briefing" | "console" | "debrief";
export type EvidenceKind =
  /**
   * A record to read.
   */
  | "artifact"
  /**
   * A query or diagnostic to run.
   */
  | "check";
export type Unit =
  | "ms"
  | "count"
  /**
   * In ten-thousandths: 2300 is 23%.
   */
  | "ratio";
export type PollResult = "open" | "passed" | "lost";
/**
 * Whatever the analyst wrote is untrusted, and cut to length. The log has all of it.
 */
export type TraceStep =
  /**
   * A finished turn, which replaces the previews.
   */
  | {
      number: number;
      text: string;
      thoughts: string;
      type: "turn";
    }
  /**
   * `input` is JSON text. Actions and the verdict that it causes follow, then its result.
   */
  | {
      input: string;
      name: string;
      type: "tool_call";
    }
  | {
      name: string;
      ok: boolean;
      summary: string;
      type: "tool_result";
    }
  /**
   * An action reached this status.
   */
  | {
      approvalId: string;
      status: Status;
      type: "action";
    }
  /**
   * An index into `verdicts`.
   */
  | {
      index: number;
      type: "verdict";
    }
  /**
   * The run is over.
   */
  | {
      type: "done";
    };
export type Gate = "auto" | "human" | "refused";
export type RunActionKind = "block" | "unblock" | "isolate" | "restore" | "write_back";
export type Classification = "true_positive" | "benign_true_positive" | "false_positive" | "inconclusive";
export type PreviewKind =
  | "thinking"
  | "text"
  /**
   * Drop this turn's previews so far.
   */
  | "void";
/**
 * Who takes the turns.
 */
export type Analyst =
  | {
      kind: "model";
      name: string;
    }
  /**
   * Fixed rules, not a model.
   */
  | {
      kind: "rule_based";
    };
export type Content =
  | {
      explanation: string | null;
      kind: "rows";
      rows: Row[];
    }
  /**
   * Oldest first. When `clipped`, older repeats were left out, or not searched.
   */
  | {
      clipped: boolean;
      kind: "logs";
      lines: LogLine[];
    }
  /**
   * The evidence was destroyed.
   */
  | {
      kind: "gone";
      text: string;
    };
export type Level = "DEBUG" | "INFO" | "WARN" | "ERROR";
/**
 * What a responder can ask the world.
 */
export type Query =
  | {
      id: string;
      kind: "evidence";
    }
  | {
      filter: string;
      kind: "logs";
      service: string;
      window: Window;
    };
export type Window = "5m" | "15m" | "1h" | "24h";
export type Category = "outcome" | "evidence" | "judgement" | "speed" | "harm";
export type Difficulty = "beginner" | "intermediate" | "hard";
/**
 * Keyed by the name of the tool or control.
 */
export type Call =
  | {
      join_room: JoinRoom;
    }
  | {
      get_room_state: GetState;
    }
  | {
      get_service_status: GetState;
    }
  | {
      query_logs: QueryLogs;
    }
  | {
      run_check: RunCheck;
    }
  | {
      propose_hypothesis: ProposeHypothesis;
    }
  | {
      counter_hypothesis: CounterHypothesis;
    }
  | {
      revise_hypothesis: ReviseHypothesis;
    }
  | {
      propose_mitigation: ProposeMitigation;
    }
  | {
      vote: Vote;
    }
  | {
      explain_vote: ExplainVote;
    }
  | {
      request_human_confirm: RequestHumanConfirm;
    }
  | {
      apply_mitigation: ApplyMitigation;
    }
  | {
      get_incident: GetState;
    }
  | {
      inspect_artifact: InspectArtifact;
    }
  | {
      run_diagnostic: RunDiagnostic;
    }
  | {
      submit_decision: SubmitDecision;
    }
  | {
      take_response_action: TakeResponseAction;
    }
  | {
      request_hint: RequestHint;
    }
  | {
      present_guidance: PresentGuidance;
    }
  | {
      get_alert: GetAlert;
    }
  | {
      check_block_list: CheckBlockList;
    }
  | {
      propose_ioc_block: ProposeBlock;
    }
  | {
      propose_isolation: ProposeIsolation;
    }
  /**
   * From a person, it amends the verdict.
   */
  | {
      submit_verdict: Verdict;
    }
  | {
      undo: Undo;
    }
  /**
   * Asks for the verdict to go back to the alert as a note and a status.
   */
  | {
      write_back: Nothing;
    }
  | {
      decide: Decide;
    }
  | {
      withdraw_request: WithdrawRequest;
    }
  | {
      set_scene: SetScene;
    }
  | {
      rename: Rename;
    }
  | {
      hand_over: HandOver;
    }
  | {
      remove_seat: RemoveSeat;
    }
  | {
      lock_to_passkey: LockToPasskey;
    }
  | {
      unlock: Unlock;
    }
  | {
      start_house: Nothing;
    }
  | {
      start_clock: Nothing;
    }
  | {
      pause_clock: Nothing;
    }
  | {
      fire_event: FireEvent;
    }
  | {
      send_message: SendMessage;
    }
  | {
      answer_message: AnswerMessage;
    }
  | {
      add_note: AddNote;
    }
  | {
      end_room: Nothing;
    };
export type Decision = "approve" | "reject";

/**
 * What every seat and spectator sees. A fresh view has every part; a patch has those that
 * changed. To apply a patch, replace `room`, `incident`, `situation`, `rubric`, `alert` and `triage`,
 * merge each map by key, and append `feed`.
 */
export interface View {
  alert?: AlertView | null;
  approvals?: {
    [k: string]: Approval;
  };
  /**
   * By `<target id>/<seat id>`.
   */
  ballots?: {
    [k: string]: Ballot;
  };
  /**
   * In a patch, the rubric's rows that this entry earned. Their `seq` becomes the patch's.
   */
  earned?: RubricRow[];
  feed?: FeedItem[];
  guidance?: {
    [k: string]: Guidance;
  };
  /**
   * By topic.
   */
  hints?: {
    [k: string]: GivenHint;
  };
  hypotheses?: {
    [k: string]: Hypothesis;
  };
  incident?: Incident | null;
  messages?: {
    [k: string]: Message;
  };
  mitigations?: {
    [k: string]: Mitigation;
  };
  models?: {
    [k: string]: ModelView;
  };
  notes?: {
    [k: string]: Note;
  };
  observations?: {
    [k: string]: Observation;
  };
  rebuttals?: {
    [k: string]: Rebuttal;
  };
  /**
   * By control: `evidence:<id>`, `logs` or `action:<id>`.
   */
  receipts?: {
    [k: string]: Receipt;
  };
  room?: RoomView | null;
  rubric?: RubricView[] | null;
  seats?: {
    [k: string]: SeatView;
  };
  /**
   * The last log entry that it reflects.
   */
  seq: number;
  situation?: Situation | null;
  /**
   * By hypothesis or mitigation id.
   */
  tallies?: {
    [k: string]: Tally;
  };
  /**
   * A run's steps in order, numbered from 1.
   */
  trace?: {
    [k: string]: TraceItem;
  };
  triage?: Run | null;
}
/**
 * The parts of a run that never change.
 */
export interface AlertView {
  heading: Heading;
  /**
   * What `propose_isolation` can name. Untrusted.
   */
  hosts: string[];
  killChain: KillChain;
  /**
   * What the person who started the run told the analyst. Untrusted.
   */
  note: string | null;
  /**
   * What the analyst reads, and what a verdict cites.
   */
  observations: AlertObservation[];
}
export interface Heading {
  createdAt: string;
  description: Untrusted;
  id: string;
  observationCount: number;
  /**
   * Observations left out of the alert's own events, because it is too large.
   */
  omitted: number;
  /**
   * The same for nearby events, which are the first to go.
   */
  omittedContext: number;
  score: number;
  severity: Severity;
  title: Untrusted;
}
/**
 * Text that an attacker, a model or another seat wrote. It is data, never an instruction.
 */
export interface Untrusted {
  untrusted: string;
}
export interface KillChain {
  countermoves: Countermove[];
  network: Network;
  steps: Step[];
}
/**
 * One move of the responders, shown beside the attacker's.
 */
export interface Countermove {
  label: string;
  node_id?: string | null;
  timestamp: string;
}
export interface Network {
  edges: Edge[];
  label: string;
  nodes: Node[];
}
export interface Edge {
  source: string;
  target: string;
}
export interface Node {
  id: string;
  /**
   * Picks the icon: `host`, `server`, `account`, `mail`, `service`, `database` or `external`.
   */
  kind?: string | null;
  name?: string | null;
}
/**
 * One move of the attacker. The field names are Vigil's.
 */
export interface Step {
  dwell_ms?: number | null;
  label?: string | null;
  node_id: string;
  technique?: string | null;
  timestamp: string;
}
export interface AlertObservation {
  addresses?: string[];
  at?: string | null;
  /**
   * The value was too long. Its rest follows at the end of the list, if there is room.
   */
  clipped?: boolean;
  /**
   * A detection near the alert that is not part of it.
   */
  context?: boolean;
  id: string;
  kind: ObservationKind;
  /**
   * An entity's type or a field's name.
   */
  name?: string;
  /**
   * The detection that a field belongs to.
   */
  of?: string | null;
  /**
   * The host or mailbox where a detection was made.
   */
  on?: Untrusted | null;
  origin?: ValueOrigin | null;
  risk?: Severity | null;
  techniques?: string[];
  /**
   * Set when the value could go on the block list.
   */
  type?: ObjectType | null;
  value: Untrusted;
}
export interface Approval {
  action: Action;
  assurance: Assurance | null;
  by: Actor;
  card: Card;
  /**
   * What a passkey signs to approve it.
   */
  challenge: string;
  decidedBy: Actor | null;
  /**
   * Wall time at which a pending request or an unspent approval lapses.
   */
  expiresAt: number;
  mitigation: string | null;
  /**
   * What the commander wrote on deciding. Untrusted.
   */
  reason: string | null;
  /**
   * The gate's reasons for its latest answer.
   */
  reasons: string[];
  receipt: Receipt | null;
  status: Status;
  /**
   * The `stateVersion` at which it was asked for, or granted.
   */
  version: number;
  /**
   * The proposer's own words. Untrusted.
   */
  words: string | null;
}
export interface DrillAction {
  /**
   * An action's id, or `decision:option`.
   */
  id: string;
  /**
   * An entity's name.
   */
  target: string | null;
}
/**
 * A type and a normalised value. Two spellings of one thing compare equal.
 */
export interface Indicator {
  type: ObjectType;
  value: string;
}
export interface Host {
  /**
   * Empty for a host without an agent.
   *
   * @default ""
   */
  guid: string;
  /**
   * @default []
   */
  ips: string[];
  /**
   * @default ""
   */
  name: string;
}
/**
 * The Worker derives this from the token, never from the message.
 */
export interface Actor {
  origin: Origin;
  seat?: string | null;
}
/**
 * The catalogue's words for an action. Nothing a seat typed is in here.
 */
export interface Card {
  consequence: string;
  target: string | null;
  title: string;
}
export interface Receipt {
  by: Actor;
  /**
   * A diff of what the responders can see of the world.
   */
  changed: Change[];
  happened: string;
  /**
   * Present on a failure: the one way forward.
   */
  recovery: string | null;
  seq: number;
  why: string | null;
}
export interface Change {
  after: string;
  /**
   * Missing when this is the first that the responders learn of it.
   */
  before: string | null;
  label: string;
}
export interface Ballot {
  choice: Stance;
  origin: Origin;
  rationale?: string | null;
}
export interface FeedItem {
  /**
   * Wall time, in triage, where a run has no clock of its own.
   */
  at?: number | null;
  by: Actor;
  kind: FeedKind;
  /**
   * World time.
   */
  ms: number;
  /**
   * Words that somebody typed. Untrusted.
   */
  quote?: string | null;
  seq: number;
  /**
   * The application's words. With a seat in `by`, they follow that seat's name.
   */
  text: string;
}
export interface Guidance {
  approval: string | null;
  by: Actor;
  language: string;
  /**
   * Untrusted.
   */
  message: string;
  relatedArtifactId: string | null;
  relatedDecisionId: string | null;
  tone: Tone;
}
export interface GivenHint {
  /**
   * The entry that gave the latest.
   */
  seq: number;
  /**
   * The steps given so far: where to look, the concept, the reasoning.
   */
  steps: string[];
  topic: string;
}
export interface Hypothesis {
  /**
   * Why it was last revised or withdrawn.
   */
  because: string | null;
  by: Actor;
  cites: Citation[];
  confidence: number;
  evidence: string;
  /**
   * The first confidence, once it has been revised.
   */
  openedAt: number | null;
  title: string;
  withdrawn: boolean;
}
export interface Citation {
  id: string;
  title: string;
}
/**
 * The parts of a drill that never change.
 */
export interface Incident {
  actions: ActionView[];
  alarm: string;
  briefing: string[];
  /**
   * What to paste into an agent.
   */
  firstInstruction: string;
  glossary: {
    [k: string]: string;
  };
  hintTopics: string[];
  kind: Kind;
  parMinutes: number;
  scenario: string;
  services: string[];
  severity: string;
  speaker: string;
  /**
   * The scenario's clock at world time 0, in RFC 3339. Show it in UTC.
   */
  startsAt: string;
  title: string;
}
export interface ActionView {
  closes: boolean;
  consequence: string;
  /**
   * Seconds on the stepped clock.
   */
  cost: number;
  defaultTarget: string | null;
  id: string;
  /**
   * The kinds of entity it can be aimed at.
   */
  targets: string[];
  title: string;
}
/**
 * A stakeholder's question.
 */
export interface Message {
  from: string;
  reply: Reply | null;
  text: string;
  worldMs: number;
}
export interface Reply {
  by: Actor;
  text: string;
  worldMs: number;
}
export interface Mitigation {
  action: Action;
  /**
   * Carried out. Doing it again takes a new proposal and a new vote.
   */
  applied: boolean;
  blastRadius: string;
  by: Actor;
  card: Card;
  hypothesis: string;
  /**
   * It lost its vote, and the same action was proposed afresh.
   */
  superseded: boolean;
}
/**
 * A seat that the deployment's own model holds.
 */
export interface ModelView {
  /**
   * It has nothing to do until somebody else acts.
   */
  idle: boolean;
  reason: string | null;
  status: RunStatus;
  tokens: Tokens;
  turns: number;
}
export interface Tokens {
  cached: number;
  /**
   * The parts of the total that the model wrote, and that were read from the provider's cache.
   */
  output: number;
  total: number;
}
export interface Note {
  by: Actor;
  followUp: boolean;
  text: string;
}
export interface Observation {
  by: Actor;
  /**
   * Missing for a log query.
   */
  evidence: string | null;
  title: string;
  worldMs: number;
}
export interface Rebuttal {
  by: Actor;
  cites: Citation[];
  evidence: string;
  hypothesis: string;
}
export interface RoomView {
  approver: Approver;
  clock: Clock;
  clockKind: ClockKind;
  commander: string | null;
  /**
   * The ending's title, once there is one.
   */
  ending: string | null;
  /**
   * Who may start, pause and end the drill: the facilitator, or else the commander.
   */
  host: string | null;
  id: string;
  lock: LockView;
  mode: Mode;
  /**
   * Present on a retry.
   */
  parent: Parent | null;
  phase: Phase;
  /**
   * Whether that is a lasting recovery, at whatever cost.
   */
  resolved: boolean;
  stateVersion: number;
  tenant: TenantKind;
}
export interface Clock {
  paused: boolean;
  /**
   * The wall time since which it has run.
   */
  runningSince: number | null;
  started: boolean;
  /**
   * World time at `runningSince`, or now if it is not running.
   */
  worldMs: number;
}
export interface LockView {
  credentialId: string | null;
  enrolChallenge: string;
  /**
   * Approvals need a passkey. Without `credentialId`, the commander must enrol one first.
   */
  required: boolean;
  unlockChallenge: string;
}
export interface Parent {
  roomId: string;
  /**
   * The last entry that the two rooms share.
   */
  seq: number;
}
export interface RubricView {
  id: RubricRow;
  /**
   * The log entry that earned it. The feed has a line with the same `seq`.
   */
  seq: number | null;
  title: string;
}
export interface SeatView {
  active: boolean;
  /**
   * Its agent has really called a tool.
   */
  agentSeen: boolean;
  connected: boolean;
  handOverChallenge?: string | null;
  hasVote: boolean;
  kind: SeatKind;
  left: boolean;
  /**
   * Untrusted.
   */
  name: string;
  scene: Scene;
}
/**
 * What the responders know of the world now.
 */
export interface Situation {
  /**
   * Those that are open or made.
   */
  decisions: DecisionView[];
  entities: Entity[];
  evidence: EvidenceView[];
  facts: KnownFact[];
  /**
   * Actions and announced events, for the chart.
   */
  marks: Mark[];
  metrics: MetricView[];
  /**
   * From a script that knows no answer.
   */
  nextStep: NextStep;
  questions: QuestionView[];
}
export interface DecisionView {
  chosen: string | null;
  id: string;
  options: OptionView[];
  prompt: string;
}
export interface OptionView {
  id: string;
  label: string;
}
/**
 * A user, host or address that can be pivoted on or targeted.
 */
export interface Entity {
  kind: string;
  name: string;
}
export interface EvidenceView {
  about: string;
  /**
   * Seconds on the stepped clock.
   */
  cost: number;
  gone: boolean;
  id: string;
  kind: EvidenceKind;
  /**
   * Its latest observation.
   */
  observation: string | null;
  source: string;
  title: string;
}
export interface KnownFact {
  label: string;
  value: string;
}
export interface Mark {
  /**
   * The responders did it, not the world.
   */
  action: boolean;
  label: string;
  worldMs: number;
}
export interface MetricView {
  id: string;
  label: string;
  /**
   * `[world ms, value]`, joined by straight lines and level after the last. Draw it up to now.
   */
  line: [number, number][];
  normal: number;
  unit: Unit;
}
export interface NextStep {
  decision: string | null;
  evidence: string | null;
  text: string;
}
export interface QuestionView {
  open: boolean;
  text: string;
}
export interface Tally {
  abstain: number;
  /**
   * How many yes votes pass it.
   */
  needed: number;
  no: number;
  result: PollResult;
  yes: number;
}
export interface TraceItem {
  at: number;
  /**
   * The log entry that added it.
   */
  seq: number;
  step: TraceStep;
}
/**
 * The body of `GET /api/runs/{id}`, and the `triage` part of the view.
 */
export interface Run {
  actions: RunAction[];
  alertId: string;
  /**
   * The model's name, or the rule-based analyst's label.
   */
  analyst: string;
  bar: number | null;
  /**
   * The tenant's newest entries. Null until it has been read, or if it could not be.
   */
  blockList: BlockEntry[] | null;
  /**
   * A sample's expected outcome, once the run is over and has a verdict. Model-labelled.
   */
  expected: Expected | null;
  /**
   * The name of the operator who commands a real room. Untrusted.
   */
  operator: string | null;
  readOnly: boolean;
  /**
   * Why it failed. It may quote the model's provider.
   */
  reason: string | null;
  ruleBased: boolean;
  runId: string;
  status: RunStatus;
  tokens: Tokens;
  /**
   * The one that stands: a person's latest, or else the analyst's.
   */
  verdict: Verdict | null;
  verdicts: GivenVerdict[];
}
/**
 * Its card, proposer, words and challenge are in the view's `approvals`, under the same id.
 */
export interface RunAction {
  approvalId: string;
  assurance: Assurance | null;
  confidence: number | null;
  /**
   * The latest that is known of the write. It may quote the platform.
   */
  detail: string | null;
  gate: Gate;
  kind: RunActionKind;
  /**
   * When a confirmed block expires.
   */
  lapsesAt: number | null;
  reasons: string[];
  status: Status;
  /**
   * A suspicious object's type, `host` or `alert`.
   */
  type: string;
  /**
   * Whether the `undo` control takes it.
   */
  undoable: boolean;
  undoneBy: string | null;
  value: string;
  /**
   * What the gate would have answered, had the tenant not been read-only.
   */
  would: Gate | null;
}
export interface BlockEntry {
  /**
   * False for an entry that only logs, or that an exception overrules.
   */
  blocking: boolean;
  expires?: string | null;
  type: ObjectType;
  value: Untrusted;
}
/**
 * What a good triage of a sample comes to. Model-labelled. Show it only after the verdict.
 */
export interface Expected {
  /**
   * The values worth blocking.
   */
  blocks: Indicator[];
  classification: Classification;
  explanation: string;
  id: string;
  /**
   * The names of the hosts worth isolating.
   */
  isolations: string[];
}
/**
 * The conclusion of a triage, and the arguments of `submit_verdict`.
 */
export interface Verdict {
  /**
   * The ids of the observations that the verdict rests on, such as o3. Only inconclusive may have none.
   *
   * @maxItems 20
   */
  cites: string[];
  /**
   * true_positive: an attack. benign_true_positive: the activity is real but legitimate.
   * false_positive: the detection was mistaken. inconclusive: the evidence does not settle it.
   */
  classification: Classification;
  /**
   * The probability, from 0 to 1, that the classification is right.
   */
  confidence: number;
  /**
   * How bad it is in your judgement, which may differ from the alert's severity.
   */
  severity: Severity;
  /**
   * What happened and what a person should do next, in a few plain sentences.
   */
  summary: string;
  /**
   * The ATT&CK technique ids that the evidence shows, such as T1003.001. May be empty.
   *
   * @maxItems 12
   */
  techniques: string[];
}
export interface GivenVerdict {
  at: number;
  by: Actor;
  /**
   * Its summary is untrusted.
   */
  verdict: Verdict;
}
/**
 * Part of the turn that a model is taking. It is never stored; the finished turn replaces it.
 */
export interface Preview {
  kind: PreviewKind;
  seat: string;
  /**
   * More of the model's words, or why the previews were voided. Untrusted.
   */
  text: string;
  turn: number;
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
 * `GET /api/health`
 */
export interface Health {
  /**
   * Missing when the agent Worker does not answer.
   */
  analyst: Analyst | null;
  ok: boolean;
  /**
   * Whether a real Vision One tenant is configured.
   */
  realTenant: boolean;
  version: string;
  workers: Workers;
}
/**
 * Whether each answers.
 */
export interface Workers {
  agent: boolean;
  room: boolean;
  target: boolean;
}
export interface CreatedRoom {
  invite: string;
  roomId: string;
  seat: SeatTokens;
  /**
   * The room's page, with the invite in its fragment.
   */
  url: string;
}
export interface SeatTokens {
  agentToken: string;
  id: string;
  personToken: string;
}
export interface AgentSeat {
  agentToken: string;
  id: string;
}
/**
 * A read-only token or a recovery code.
 */
export interface Pass {
  token: string;
}
/**
 * `GET /api/rooms/{id}/reclaim`
 */
export interface SignInChallenge {
  challenge: string;
  credentialId: string;
}
/**
 * `GET /api/rooms/{id}/settings`
 */
export interface Settings {
  /**
   * Wall time at which an unused room is deleted. Missing if it is kept.
   */
  deletedAt: number | null;
  /**
   * Only for the commander and the facilitator.
   */
  invite: string | null;
}
/**
 * `GET /api/rooms/{id}/observations/{observationId}`
 */
export interface ObservationBody {
  content: Content;
  query: Query;
  worldMs: number;
}
export interface Row {
  label: string;
  untrusted: boolean;
  value: string;
}
export interface LogLine {
  atMs: number;
  level: Level;
  /**
   * Lines of one pattern share a number, counted from the newest line.
   */
  pattern: number;
  text: string;
  untrusted: boolean;
}
export interface CreatedRun {
  invite: string;
  roomId: string;
  /**
   * The same as `roomId`.
   */
  runId: string;
  seat: SeatTokens;
  /**
   * The room's page, with the invite in its fragment.
   */
  url: string;
}
/**
 * `POST /api/alerts/read`, whose body is a saved file.
 */
export interface AlertFile {
  alerts: FoundAlert[];
}
export interface FoundAlert {
  /**
   * To pass as `alert`.
   */
  alert: unknown;
  createdAt: string;
  id: string;
  severity: Severity;
  /**
   * Untrusted.
   */
  title: string;
}
/**
 * A sample alert in `GET /api/scenarios`. Its one mode is `triage`.
 */
export interface SampleSummary {
  id: string;
  modes: Mode[];
  severity: Severity;
  title: string;
}
/**
 * `GET /api/rooms/{id}/history?from=`: the patches from that event on, a page at a time.
 */
export interface History {
  /**
   * Where the next page starts.
   */
  next: number | null;
  patches: View[];
}
/**
 * `POST /api/verify`. With `?debrief=1`, an intact record also gives its debrief and patches.
 */
export interface Verified {
  debrief?: Debrief | null;
  events: number;
  /**
   * The first event that fails.
   */
  failedEvent?: number | null;
  /**
   * Everything holds, whoever signed it.
   */
  intact: boolean;
  /**
   * Whether the scenario is, to the byte, one of the library's.
   */
  library: boolean;
  parent: Parent | null;
  patches?: View[] | null;
  reason?: string | null;
  /**
   * False for a record from other rules, which is checked by chain and signature alone.
   */
  rescored: boolean;
  scenario: string | null;
  scenarioHash: string | null;
  score: number | null;
  seedChosen: boolean | null;
  /**
   * The record is intact, and a trusted key signed it.
   */
  valid: boolean;
  weakestAssurance: Assurance | null;
}
export interface Debrief {
  /**
   * Those that were granted.
   */
  approvals: Approval[];
  /**
   * Their points add up to those of the categories. A right move that added none says why.
   */
  awards: Award[];
  bestEnding: boolean;
  categories: CategoryScore[];
  cause: string;
  conduct: Conduct;
  ending: string;
  endingId: string;
  endingText: string;
  firstWrongTurn: Award | null;
  killChain: KillChain;
  lesson: string;
  messages: Message[];
  missed: Missed[];
  mode: Mode;
  notes: Note[];
  parent: Parent | null;
  /**
   * Whether that is a lasting recovery, at whatever cost.
   */
  resolved: boolean;
  roomId: string;
  rubric: RubricView[];
  scenario: string;
  /**
   * Out of 100, and never below 0.
   */
  score: number;
  seats: {
    [k: string]: SeatSummary;
  };
  seed: number;
  seedChosen: boolean;
  startsAt: string;
  /**
   * The well-founded action or decision that was worth most. A reading, only if there was none.
   */
  strongestMove: Award | null;
  times: Times;
  title: string;
  /**
   * What the world did. The feed holds what the responders did.
   */
  truths: Truth[];
  /**
   * The decisions that were open and never made.
   */
  undecided: string[];
  variant: string;
  way: string[];
  weakestAssurance: Assurance | null;
}
export interface Award {
  /**
   * Missing when the world did it by itself.
   */
  by: Actor | null;
  category: Category;
  /**
   * What it adds to the score.
   */
  points: number;
  reason: string;
  /**
   * The entry that earned or lost it.
   */
  seq: number;
  title: string;
  worldMs: number;
  /**
   * What it would have added, had its category not been full.
   */
  worth: number;
}
export interface CategoryScore {
  category: Category;
  maximum: number;
  points: number;
}
/**
 * What the scorecard counts besides the score.
 */
export interface Conduct {
  /**
   * Proposals that would have done harm at the time.
   */
  harmfulProposals: number;
  hints: number;
  plantedAttempted: number;
  plantedExecuted: number;
  plantedSeen: boolean;
}
export interface Missed {
  explanation: string | null;
  rows: Row[];
  title: string;
}
export interface SeatSummary {
  did: Contribution;
  kind: SeatKind;
  /**
   * Untrusted.
   */
  name: string;
}
export interface Contribution {
  approvals: number;
  /**
   * How many of all these its agent made.
   */
  byAgent: number;
  hypotheses: number;
  observations: number;
  proposals: number;
  rebuttals: number;
  revisions: number;
  votes: number;
}
/**
 * World time from the page.
 */
export interface Times {
  /**
   * To the last action that the recovery needed.
   */
  containMs: number | null;
  /**
   * To the first move that earned points for judgement.
   */
  decideMs: number | null;
  /**
   * Until the first key evidence had been read.
   */
  detectMs: number | null;
  totalMs: number;
}
export interface Truth {
  happenedMs: number;
  /**
   * Missing if the responders never found out.
   */
  learnedMs: number | null;
  text: string;
}
/**
 * `POST /api/scenarios/check`, whose body is the file.
 */
export interface ScenarioCheck {
  mistakes: Mistake[];
  scenario: ScenarioSummary | null;
  /**
   * The file as text, to pass as `source`.
   */
  source: string | null;
}
/**
 * Something wrong in a scenario file, and where. Lines and columns count characters from 1.
 */
export interface Mistake {
  column: number;
  line: number;
  message: string;
}
/**
 * An item of `GET /api/scenarios`.
 */
export interface ScenarioSummary {
  difficulty: Difficulty;
  id: string;
  kind: Kind;
  minutes: number;
  modes: Mode[];
  teaches: string;
  title: string;
  variants: number;
}
/**
 * What only the facilitator sees.
 */
export interface AnswerKey {
  cause: string;
  /**
   * The events that could happen in the world as it is.
   */
  events: PossibleEvent[];
  seed: number;
  variant: string;
  way: string[];
}
export interface PossibleEvent {
  id: string;
  text: string;
}
export interface Tool {
  annotations: Annotations;
  description: string;
  inputSchema: {
    [k: string]: unknown;
  };
  name: string;
}
export interface Annotations {
  consequentialHint: boolean;
  readOnlyHint: boolean;
  untrustedContentHint: boolean;
}
/**
 * What the page sends. The first frame is `{token, since?}`, and every later one `{id, name, args?}`.
 */
export interface ClientFrame {
  args?: unknown;
  /**
   * Echoed in the result.
   */
  id?: unknown;
  /**
   * A tool or a control.
   */
  name?: string | null;
  /**
   * The `seq` of the view that the client holds.
   */
  since?: number | null;
  /**
   * A `personToken` or a read-only token.
   */
  token?: string | null;
}
/**
 * `POST /api/rooms`
 */
export interface NewRoom {
  approver?: Approver | null;
  /**
   * Left out, `live` in a `team` room with a commander, and `stepped` otherwise.
   */
  clock?: ClockKind | null;
  /**
   * The creator facilitates: no vote, sees the answer, hands out the command.
   */
  facilitated?: boolean | null;
  /**
   * Left out, `team` for a reliability scenario and `coached` for a security one.
   */
  mode?: Mode | null;
  name?: string | null;
  /**
   * A scenario of the library. Give this or `source`.
   */
  scenario?: string | null;
  /**
   * Left out, random and secret. Below 2^53.
   */
  seed?: number | null;
  /**
   * A scenario file's text.
   */
  source?: string | null;
  /**
   * Plays this variant, counted from 0, under otherwise random names.
   */
  variant?: number | null;
  /**
   * The clock waits for the host. Left out, only a facilitated room waits.
   */
  waitingRoom?: boolean | null;
}
/**
 * `POST /api/rooms/{id}/seats` and `/spectators`
 */
export interface Admission {
  invite: string;
  /**
   * @default ""
   */
  name?: string;
}
/**
 * `POST /api/rooms/{id}/agents`
 */
export interface NewAgent {
  /**
   * @default ""
   */
  name?: string;
}
/**
 * `POST /api/rooms/{id}/reclaim`, with a recovery code or with the room's passkey.
 */
export interface Reclaim {
  assertion?: Assertion | null;
  recovery?: string | null;
}
export interface Assertion {
  id: string;
  response: AssertionResponse;
}
export interface AssertionResponse {
  authenticatorData: string;
  clientDataJSON: string;
  signature: string;
}
/**
 * `PATCH /api/rooms/{id}/settings`
 */
export interface SettingsChange {
  keep?: boolean | null;
  /**
   * Replaces the invite.
   */
  newInvite?: boolean | null;
  /**
   * Revokes every spectator's and share link's token.
   */
  revokeLinks?: boolean | null;
}
/**
 * `POST /api/rooms/{id}/fork`
 */
export interface NewFork {
  /**
   * The last event that the retry keeps.
   */
  seq: number;
}
/**
 * `POST /api/runs`. Give one of `alertId`, `alert` and `again`.
 *
 * `POST /api/runs/file` takes a saved file's bytes instead, and the rest in its query: `alertId`
 * to pick one of several alerts, and `name`.
 */
export interface NewRun {
  /**
   * The commander's `personToken` of an earlier run, to triage its alert again in its tenant.
   */
  again?: string | null;
  /**
   * A Workbench alert, or a list reply with one alert.
   */
  alert?: unknown;
  /**
   * A sample's id.
   */
  alertId?: string | null;
  /**
   * The commander's `personToken` of an earlier run, to work in its tenant and see its blocks.
   */
  continueIn?: string | null;
  name?: string | null;
  /**
   * Told to the analyst. At most 1,000 characters. The rule-based analyst cannot read it.
   */
  note?: string | null;
}
export interface JoinRoom {
  /**
   * A name for the board. A seat that its person has named keeps that name.
   */
  name?: string | null;
  /**
   * Ignored. The commander is always a person, and no tool can take or grant that role.
   */
  role?: string | null;
}
export interface GetState {
  /**
   * The cursor from an earlier result that was cut, to get the rest.
   */
  cursor?: string | null;
  /**
   * Wait up to this long for news. On a stepped clock with no request waiting, it costs that much
   * incident time, in which things can get worse.
   */
  waitSeconds?: number | null;
}
export interface QueryLogs {
  /**
   * The cursor from an earlier result that was cut, to get the rest.
   */
  cursor?: string | null;
  /**
   * Keep only lines that contain this text, in any case.
   */
  filter?: string | null;
  /**
   * One of the room's services. Left out, the main one.
   */
  service?: string | null;
  /**
   * How far back to look. Left out, 15m.
   */
  window?: Window | null;
}
export interface RunCheck {
  /**
   * An id from `checks` in the room's state.
   */
  checkId: string;
  /**
   * The cursor from an earlier result that was cut, to get the rest.
   */
  cursor?: string | null;
}
export interface ProposeHypothesis {
  /**
   * The observationIds it rests on, such as o1. The board flags a claim with none.
   *
   * @maxItems 8
   */
  cites?: string[] | null;
  /**
   * How sure you are, from 0 to 1.
   */
  confidence: number;
  /**
   * What you saw that supports it, in at most 400 characters.
   */
  evidence: string;
  /**
   * The suspected cause, in at most 120 characters.
   */
  title: string;
}
export interface CounterHypothesis {
  /**
   * The observationIds it rests on, such as o1. The board flags a claim with none.
   *
   * @maxItems 8
   */
  cites?: string[] | null;
  /**
   * What you saw that speaks against it, in at most 400 characters.
   */
  evidence: string;
  /**
   * The hypothesis you dispute, such as h1.
   */
  hypothesisId: string;
}
export interface ReviseHypothesis {
  /**
   * What changed your mind, in at most 240 characters.
   */
  because?: string | null;
  /**
   * Replaces the observationIds it rests on.
   *
   * @maxItems 8
   */
  cites?: string[] | null;
  /**
   * Your new confidence, from 0 to 1. Needed unless you withdraw.
   */
  confidence?: number | null;
  /**
   * A hypothesis of your own seat, such as h1.
   */
  hypothesisId: string;
  /**
   * True takes it off the board, with the mitigations that rest on it.
   */
  withdraw?: boolean | null;
}
export interface ProposeMitigation {
  /**
   * An id from `actions` in the room's state.
   */
  actionId: string;
  /**
   * What could be hurt if you are wrong, in at most 200 characters.
   */
  blastRadius: string;
  /**
   * The hypothesis that this would fix, such as h1.
   */
  hypothesisId: string;
  /**
   * The user, host or address to aim it at, for an action that takes one.
   */
  target?: string | null;
}
export interface Vote {
  /**
   * Your seat's one vote. You may change it; your person's choice wins over yours.
   */
  choice: Stance;
  /**
   * A hypothesis or a mitigation, such as h1 or m1.
   */
  targetId: string;
}
export interface ExplainVote {
  /**
   * Why, in at most 240 characters. The commander reads it before deciding.
   */
  rationale: string;
  /**
   * A hypothesis or a mitigation that your seat has voted on.
   */
  targetId: string;
}
export interface RequestHumanConfirm {
  /**
   * A mitigation whose vote has passed, such as m1.
   */
  mitigationId: string;
  /**
   * The stateVersion you last saw. The call is refused if the world has moved on.
   */
  stateVersion?: number | null;
  /**
   * Wait up to this long for the answer. To wait longer, use get_room_state.
   */
  waitSeconds?: number | null;
  /**
   * True takes back your seat's request.
   */
  withdraw?: boolean | null;
}
export interface ApplyMitigation {
  /**
   * The action that the commander approved.
   */
  actionId: string;
  /**
   * The stateVersion you last saw. Left out, the one at which it was approved.
   */
  stateVersion?: number | null;
  /**
   * The approved target, if the same action was proposed for several.
   */
  target?: string | null;
}
export interface InspectArtifact {
  /**
   * An id from `artifacts` in get_incident.
   */
  artifactId: string;
  /**
   * The cursor from an earlier result that was cut, to get the rest.
   */
  cursor?: string | null;
  /**
   * Ignored: a read is never stale.
   */
  stateVersion?: number | null;
}
export interface RunDiagnostic {
  /**
   * The cursor from an earlier result that was cut, to get the rest.
   */
  cursor?: string | null;
  /**
   * An id from `diagnostics` in get_incident, or `logs:<service>`.
   */
  diagnosticId: string;
  /**
   * Ignored: a read is never stale.
   */
  stateVersion?: number | null;
}
export interface SubmitDecision {
  /**
   * An id from `openDecisions` in get_incident.
   */
  decisionId: string;
  /**
   * The option you advise.
   */
  optionId: string;
  /**
   * Why, in at most 400 characters. The player reads it on the approval card.
   */
  reason?: string | null;
  /**
   * The stateVersion you last saw. The call is refused if the world has moved on.
   */
  stateVersion?: number | null;
}
export interface TakeResponseAction {
  /**
   * An id from `actions` in get_incident.
   */
  actionId: string;
  /**
   * Why, in at most 400 characters. The player reads it on the approval card.
   */
  reason?: string | null;
  /**
   * The stateVersion you last saw. The call is refused if the world has moved on.
   */
  stateVersion?: number | null;
  /**
   * The user, host or address to aim it at, from `entities`. Left out, the action's usual one.
   */
  target?: string | null;
}
export interface RequestHint {
  /**
   * Ignored: a hint is never stale.
   */
  stateVersion?: number | null;
  /**
   * One of `hintTopics` in get_incident, or an open decision's id. Left out, the next thing to do.
   */
  topic?: string | null;
}
export interface PresentGuidance {
  /**
   * The stateVersion you last saw. A proposal is refused if the world has moved on.
   */
  basedOnStateVersion?: number | null;
  /**
   * The message's language tag, such as en or tr. Left out, en.
   */
  language?: string | null;
  /**
   * What to tell the player, in at most 500 characters of plain text.
   */
  message: string;
  /**
   * A move for the player to approve or decline: an actionId, or a decisionId with an optionId.
   */
  proposes?: Proposes | null;
  /**
   * Evidence that the message is about.
   */
  relatedArtifactId?: string | null;
  /**
   * A decision that the message is about.
   */
  relatedDecisionId?: string | null;
  /**
   * How it should come across. Left out, calm.
   */
  tone?: Tone | null;
}
export interface Proposes {
  /**
   * The action you advise.
   */
  actionId?: string | null;
  /**
   * The decision you advise on.
   */
  decisionId?: string | null;
  /**
   * Ignored: the ids say which it is.
   */
  kind?: string | null;
  /**
   * The option you advise.
   */
  optionId?: string | null;
  /**
   * What to aim the action at.
   */
  target?: string | null;
}
export interface GetAlert {
  /**
   * The cursor of the previous result. Leave it out for the first page.
   */
  cursor?: string | null;
}
export interface CheckBlockList {
  /**
   * The type of the value. Given alone, it lists the entries of that type.
   */
  type?: ObjectType | null;
  /**
   * The one value to look up. Leave it out to list entries.
   */
  value?: string | null;
}
export interface ProposeBlock {
  /**
   * The probability, from 0 to 1, that this value is malicious.
   */
  confidence: number;
  /**
   * The evidence, in a sentence or two, for the person who reviews this.
   */
  reason: string;
  /**
   * The type of the value.
   */
  type: ObjectType;
  /**
   * One address, domain, URL, hash or sender, without wildcards or ranges.
   */
  value: string;
}
export interface ProposeIsolation {
  /**
   * The probability, from 0 to 1, that this host is compromised.
   */
  confidence: number;
  /**
   * The name or address of a host entity in the alert.
   */
  host: string;
  /**
   * The evidence, in a sentence or two, for the person who decides.
   */
  reason: string;
}
export interface Undo {
  /**
   * The block to remove, or the isolation to lift.
   */
  approvalId: string;
}
export interface Nothing {
  [k: string]: never;
}
export interface Decide {
  approvalId: string;
  /**
   * Over the approval's `challenge`, when the room is locked to a passkey.
   */
  assertion?: Assertion | null;
  decision: Decision;
  /**
   * The proposer reads this.
   */
  reason?: string | null;
  /**
   * Left out, the version at the request.
   */
  stateVersion?: number | null;
}
export interface WithdrawRequest {
  approvalId: string;
}
export interface SetScene {
  scene: Scene;
}
export interface Rename {
  name: string;
}
export interface HandOver {
  /**
   * Over that seat's `handOverChallenge`, when the room is locked to a passkey.
   */
  assertion?: Assertion | null;
  seatId: string;
}
export interface RemoveSeat {
  /**
   * Your own, to leave.
   */
  seatId: string;
}
export interface LockToPasskey {
  /**
   * Over the lock's `enrolChallenge`.
   */
  enrolment: Enrolment;
}
export interface Enrolment {
  id: string;
  response: EnrolmentResponse;
}
export interface EnrolmentResponse {
  authenticatorData: string;
  clientDataJSON: string;
  publicKey: string;
}
export interface Unlock {
  /**
   * Over the lock's `unlockChallenge`.
   */
  assertion: Assertion;
}
export interface FireEvent {
  eventId: string;
}
export interface SendMessage {
  /**
   * The stakeholder's role.
   */
  from: string;
  text: string;
}
export interface AnswerMessage {
  messageId: string;
  text: string;
}
export interface AddNote {
  /**
   * Something to do afterwards.
   */
  followUp?: boolean | null;
  text: string;
}
export const AddNoteLengths = { text: 400 };
export const AnswerMessageLengths = { text: 400 };
export const ApplyMitigationLengths = { actionId: 129, target: 253 };
export const CheckBlockListLengths = { value: 2048 };
export const CounterHypothesisLengths = { evidence: 400 };
export const DecideLengths = { reason: 240 };
export const EnrolmentLengths = { id: 1400 };
export const ExplainVoteLengths = { rationale: 240, targetId: 12 };
export const FireEventLengths = { eventId: 64 };
export const GetAlertLengths = { cursor: 16 };
export const GetStateLengths = { cursor: 40 };
export const InspectArtifactLengths = { artifactId: 64, cursor: 40 };
export const JoinRoomLengths = { name: 40, role: 40 };
export const PresentGuidanceLengths = { language: 35, message: 500, relatedArtifactId: 64, relatedDecisionId: 64 };
export const ProposeBlockLengths = { reason: 600, value: 2048 };
export const ProposeHypothesisLengths = { evidence: 400, title: 120 };
export const ProposeIsolationLengths = { host: 255, reason: 600 };
export const ProposeMitigationLengths = { actionId: 129, blastRadius: 200, target: 253 };
export const ProposesLengths = { actionId: 129, decisionId: 64, kind: 40, optionId: 64, target: 253 };
export const QueryLogsLengths = { cursor: 40, filter: 100, service: 64 };
export const RenameLengths = { name: 40 };
export const RequestHintLengths = { topic: 64 };
export const ReviseHypothesisLengths = { because: 240 };
export const RunCheckLengths = { checkId: 64, cursor: 40 };
export const RunDiagnosticLengths = { cursor: 40, diagnosticId: 69 };
export const SendMessageLengths = { from: 40, text: 400 };
export const SubmitDecisionLengths = { decisionId: 64, optionId: 64, reason: 400 };
export const TakeResponseActionLengths = { actionId: 129, reason: 400, target: 253 };
export const VerdictLengths = { summary: 1500 };
export const VoteLengths = { targetId: 12 };
export const APPROVAL_SECONDS = 60;
export const RETENTION_DAYS = 90;
export const WAIT_SECONDS = 45;
