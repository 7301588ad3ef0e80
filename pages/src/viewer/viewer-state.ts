// Reduces the account's WebSocket frames to the viewer's state.
import { useEffect, useRef, useState } from "preact/hooks";
import type { KillChain, Loaded, Summary, ToViewer } from "../generated/replay.ts";
import type { FocusRequest } from "../replay/Replay.tsx";
import { connectViewer, type DisconnectReason, type ViewerConnection } from "./socket.ts";

/** What is on screen. `revision` increments each time, so that the same replay sent twice plays twice. */
interface Display {
  revision: number;
  chain: KillChain;
  /** Undefined for the sample, which is played locally. */
  networkId?: string;
  loop?: boolean;
  autoPlay?: boolean;
  focusRequest?: FocusRequest;
}

interface ViewerState {
  status: "connecting" | "live" | DisconnectReason;
  networks: Summary[];
  loaded: Loaded | null;
  display?: Display;
}

const INITIAL_STATE: ViewerState = { status: "connecting", networks: [], loaded: null };

function setDisplay(state: ViewerState, display: Omit<Display, "revision">): ViewerState {
  return { ...state, display: { ...display, revision: (state.display?.revision ?? 0) + 1 } };
}

function displayLoadedNetwork(
  state: ViewerState,
  replay?: Extract<ToViewer, { type: "replay" }>,
): ViewerState {
  if (!state.loaded) return { ...state, display: undefined };
  const { networkId, network } = state.loaded;
  const chain = { network, steps: replay?.steps ?? [], countermoves: [] };
  return setDisplay(state, { networkId, chain, loop: replay?.loop, autoPlay: replay?.autoPlay });
}

function requestFocus(state: ViewerState, focusRequest: FocusRequest): ViewerState {
  const onNetwork =
    state.display?.networkId === undefined && state.loaded ? displayLoadedNetwork(state) : state;
  const { display } = onNetwork;
  return { ...onNetwork, display: display && { ...display, focusRequest } };
}

function applyFrame(state: ViewerState, frame: ToViewer): ViewerState {
  switch (frame.type) {
    case "ready": {
      const live: ViewerState = { ...state, status: "live", networks: frame.networks, loaded: frame.loaded };
      // A reconnection must not interrupt what is playing.
      return JSON.stringify(frame.loaded) === JSON.stringify(state.loaded)
        ? live
        : displayLoadedNetwork(live);
    }
    case "networks":
      return { ...state, networks: frame.networks };
    case "load":
      return displayLoadedNetwork({ ...state, loaded: frame.loaded });
    case "replay":
      return displayLoadedNetwork(state, frame);
    case "camera":
      return requestFocus(state, { nodeIds: frame.nodeIds });
    case "details":
      // Vigil sends this right after `camera`, possibly before that frame has been rendered.
      return requestFocus(state, { ...state.display?.focusRequest, details: true });
    case "finished":
      return state;
  }
}

/** Vigil frames the page with no referrer, so its origin is unknown. These messages hold no secret. */
function postToParent(message: object): void {
  if (window.parent !== window) window.parent.postMessage(message, "*");
}

export function useViewerState(token: string | undefined) {
  const [state, setState] = useState(INITIAL_STATE);
  const connection = useRef<ViewerConnection | undefined>(undefined);

  useEffect(() => {
    if (!token) return;
    const opened = connectViewer(
      token,
      (frame) => setState((state) => applyFrame(state, frame)),
      (status) => setState((state) => ({ ...state, status })),
    );
    connection.current = opened;
    return () => {
      opened.close();
      connection.current = undefined;
      setState(INITIAL_STATE);
    };
  }, [token]);

  const loadedId = state.loaded?.networkId;
  useEffect(() => {
    if (loadedId)
      postToParent({ type: "vstrike:state", networkId: loadedId, storylineId: null, legendRunId: null });
  }, [loadedId]);

  return {
    ...state,
    load: (networkId: string) => connection.current?.send({ type: "load", networkId }),
    play: (chain: KillChain) => setState((state) => setDisplay(state, { chain })),
    clearDisplay: () => setState((state) => ({ ...state, display: undefined })),
    reportFinished() {
      const { networkId, chain } = state.display ?? {};
      if (!networkId || !chain) return;
      const steps = chain.steps.length;
      connection.current?.send({ type: "finished", networkId, steps });
      postToParent({ type: "vstrike:playback-finished", networkId, steps });
    },
  };
}
