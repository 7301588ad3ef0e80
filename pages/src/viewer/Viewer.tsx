// The page at /viewer, used in Vigil's iframe or in its own tab.
import { useEffect, useRef, useState } from "preact/hooks";
import { type ErrorDetails, toErrorDetails } from "../client/errors.ts";
import { Replay } from "../replay/Replay.tsx";
import { Button } from "../ui/Button.tsx";
import { useDraft } from "../ui/draft-hooks.ts";
import { Brand } from "../ui/Page.tsx";
import { ErrorMessage } from "../ui/States.tsx";
import { toggleTheme } from "../ui/theme.ts";
import {
  type Credentials,
  createAccount,
  fetchSample,
  restoreSession,
  signIn,
  storeToken,
  uploadNetwork,
} from "./account.ts";
import { useFileDrop } from "./file-drop.ts";
import { AccessCodeCard, VigilSettings } from "./VigilSettings.tsx";
import { useViewerState } from "./viewer-state.ts";
import { Welcome } from "./Welcome.tsx";

const STATUS_LABELS = {
  connecting: "Connecting",
  live: "Listening",
  offline: "Offline, reconnecting",
  replaced: "Too many viewers. Reload to listen",
  unauthorized: "Signed out",
};
const EXPIRED: ErrorDetails = {
  code: "link_expired",
  message: "That sign-in link was used or has expired.",
  recovery: "Ask Vigil for a new one, or sign in.",
};
const SIGNED_OUT: ErrorDetails = {
  code: "signed_out",
  message: "This viewer's sign-in has ended.",
  recovery: "Open it again from Vigil, or sign in.",
};

type Operation = (accessCode?: string) => Promise<unknown>;

/** When `framed` it has no links to other pages, which forbid framing, and does not store the theme. */
export function Viewer({ framed }: { framed: boolean }) {
  const [initialSession] = useState(restoreSession);
  const [token, setToken] = useState(initialSession.token);
  const [lastError, setLastError] = useState(initialSession.expired ? EXPIRED : undefined);
  // A new account's password cannot be recovered, so it is kept across reloads until the user dismisses it.
  const [unsavedCredentials, setUnsavedCredentials] = useDraft<Credentials | null>("credentials", null);
  const [credentials, setCredentials] = useState(unsavedCredentials);
  const [busy, setBusy] = useState(false);
  const [blocked, setBlocked] = useState<{ operation: Operation; retry: boolean }>();
  const [uploaded, setUploaded] = useState<{ networkId: string }>();
  const fileInput = useRef<HTMLInputElement>(null);
  const viewer = useViewerState(token);
  const { display } = viewer;

  function updateToken(token: string | undefined) {
    storeToken(token);
    setToken(token);
  }
  async function runOperation(operation: Operation, accessCode?: string) {
    if (busy) return;
    setBusy(true);
    setLastError(undefined);
    setBlocked(undefined);
    await operation(accessCode).catch((error) => {
      const details = toErrorDetails(error);
      if (details.code === "access_code_required") setBlocked({ operation, retry: accessCode !== undefined });
      else setLastError(details);
    });
    setBusy(false);
  }
  async function createAndSignIn(accessCode?: string): Promise<string> {
    const created = await createAccount(accessCode);
    setCredentials(created);
    setUnsavedCredentials(created);
    const token = await signIn(created);
    updateToken(token);
    return token;
  }
  async function handleSignIn(entered: Credentials) {
    updateToken(await signIn(entered));
    setLastError(undefined);
  }
  function signOut() {
    updateToken(undefined);
    setCredentials(null);
    setUnsavedCredentials(null);
  }
  const handleCreateAccount = () => runOperation(createAndSignIn);
  const playSample = () => runOperation(async () => viewer.play(await fetchSample()));
  const openFile = (file?: File) =>
    file &&
    runOperation(async (code) =>
      setUploaded(await uploadNetwork(file, token ?? (await createAndSignIn(code)))),
    );
  const dropping = useFileDrop(openFile);

  useEffect(() => {
    if (uploaded) viewer.load(uploaded.networkId);
  }, [uploaded]);
  useEffect(() => {
    if (viewer.status !== "unauthorized") return;
    updateToken(undefined);
    setLastError(SIGNED_OUT);
  }, [viewer.status]);

  const actions = (
    <>
      <Button onClick={playSample}>Play the sample</Button>
      <Button onClick={() => fileInput.current?.click()}>Open a network file</Button>
      {!token && (
        <Button tone="primary" onClick={handleCreateAccount}>
          Create an account
        </Button>
      )}
    </>
  );

  return (
    <div class="viewer" data-dropping={dropping ? "" : undefined}>
      <header class="viewer-bar row">
        {!framed && <Brand compact />}
        <h1>Kill-chain replay</h1>
        {token && (
          <p class="viewer-status" role="status" data-status={viewer.status}>
            {STATUS_LABELS[viewer.status]}
          </p>
        )}
        <div class="viewer-actions row push-right">
          {viewer.networks.length > 0 && (
            <select
              aria-label="Network"
              value={display?.networkId ?? ""}
              onChange={(event) => viewer.load(event.currentTarget.value)}
            >
              <option value="" disabled>
                Choose a network
              </option>
              {viewer.networks.map(({ networkId, label }) => (
                <option key={networkId} value={networkId}>
                  {label === networkId ? label : `${label} (${networkId})`}
                </option>
              ))}
            </select>
          )}
          {display && actions}
          {credentials && !unsavedCredentials && (
            <Button onClick={() => setUnsavedCredentials(credentials)}>Vigil settings</Button>
          )}
          {display && !token && <Button onClick={viewer.clearDisplay}>Sign in</Button>}
          {token && !framed && <Button onClick={signOut}>Sign out</Button>}
        </div>
        {!framed && <Button tone="quiet" icon="theme" aria-label="Switch theme" onClick={toggleTheme} />}
      </header>
      <main class="stack" aria-busy={busy}>
        {lastError && (
          <div class="viewer-error">
            <ErrorMessage error={lastError} />
            <Button tone="quiet" icon="close" aria-label="Dismiss" onClick={() => setLastError(undefined)} />
          </div>
        )}
        {blocked && (
          <AccessCodeCard retry={blocked.retry} onSubmit={(code) => runOperation(blocked.operation, code)} />
        )}
        {unsavedCredentials && (
          <VigilSettings credentials={unsavedCredentials} onClose={() => setUnsavedCredentials(null)} />
        )}
        {display ? (
          <section class="viewer-replay" aria-label="Replay">
            <Replay
              key={display.revision}
              fill
              chain={display.chain}
              loop={display.loop}
              autoPlay={display.autoPlay}
              focusRequest={display.focusRequest}
              onFinished={viewer.reportFinished}
            />
          </section>
        ) : (
          <Welcome onSignIn={token ? undefined : handleSignIn}>{actions}</Welcome>
        )}
        <input
          ref={fileInput}
          type="file"
          accept=".json,application/json"
          hidden
          onChange={({ currentTarget: input }) => {
            openFile(input.files?.[0]);
            input.value = "";
          }}
        />
      </main>
    </div>
  );
}
