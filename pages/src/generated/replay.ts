// Generated from the Rust types by `npm run types -- replay`. Do not edit.

export type FromViewer =
  /**
   * The first frame. Nothing is sent to a socket before it.
   */
  | {
      token: string;
      type: "hello";
    }
  | {
      networkId: string;
      type: "load";
    }
  | {
      networkId: string;
      steps: number;
      type: "finished";
    };
export type ToViewer =
  /**
   * Answers `hello`. It carries a load that arrived before the socket did.
   */
  | {
      loaded: Loaded | null;
      networks: Summary[];
      type: "ready";
    }
  | {
      networks: Summary[];
      type: "networks";
    }
  /**
   * Null when the loaded network was deleted.
   */
  | {
      loaded: Loaded | null;
      type: "load";
    }
  /**
   * The steps are on the network last loaded.
   */
  | {
      autoPlay: boolean;
      loop: boolean;
      steps: Step[];
      type: "replay";
    }
  | {
      nodeIds: string[];
      type: "camera";
    }
  /**
   * Opens the details of the selected node.
   */
  | {
      type: "details";
    }
  /**
   * Another of the account's viewers played a replay to its end.
   */
  | {
      networkId: string;
      steps: number;
      type: "finished";
    };

export interface ReplayTypes {
  chain: KillChain;
  from_viewer: FromViewer;
  to_viewer: ToViewer;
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
export interface Loaded {
  network: Network;
  networkId: string;
}
export interface Summary {
  builtIn: boolean;
  edgeCount: number;
  label: string;
  networkId: string;
  nodeCount: number;
}
