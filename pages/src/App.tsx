import { useErrorBoundary } from "preact/hooks";
import { toErrorDetails } from "./client/errors.ts";
import { accessCodePrompt } from "./client/http.ts";
import { Lobby } from "./lobby/Lobby.tsx";
import { RoomRoute } from "./room/RoomRoute.tsx";
import { AccessCodeForm } from "./ui/AccessCodeForm.tsx";
import { Dialog } from "./ui/Dialog.tsx";
import { lazyComponent } from "./ui/lazy.tsx";
import { Page } from "./ui/Page.tsx";
import { ErrorMessage } from "./ui/States.tsx";

const VerifyPage = lazyComponent(async () => (await import("./debrief/VerifyPage.tsx")).VerifyPage);
const TriagePage = lazyComponent(async () => (await import("./triage/TriagePage.tsx")).TriagePage);
const OperatorPage = lazyComponent(async () => (await import("./operator/OperatorPage.tsx")).OperatorPage);

export function App() {
  const [error] = useErrorBoundary((error) => console.error(error));
  if (error) {
    return (
      <Page narrow>
        <h1>This page stopped working</h1>
        <ErrorMessage error={toErrorDetails(error)} />
      </Page>
    );
  }
  return (
    <>
      <Route path={location.pathname} />
      <AccessCodeDialog />
    </>
  );
}

/** Every link is a full page load, so a room's socket and tools have the same lifetime as its page. */
function Route({ path }: { path: string }) {
  const roomId = /^\/r\/([\w-]+)$/.exec(path)?.[1];
  if (roomId) return <RoomRoute id={roomId} />;
  if (path === "/") return <Lobby />;
  if (path === "/verify") return <VerifyPage />;
  if (path === "/triage") return <TriagePage />;
  if (path === "/operator") return <OperatorPage />;
  return (
    <Page narrow title="Not found">
      <h1>There is no such page</h1>
      <p class="muted">The link may be incomplete. A room's link starts with /r/.</p>
      <a class="button primary" href="/">
        Go to the lobby
      </a>
    </Page>
  );
}

function AccessCodeDialog() {
  const prompt = accessCodePrompt.value;
  if (!prompt) return null;
  return (
    <Dialog title="Access code" onClose={() => prompt.resolve("")}>
      <AccessCodeForm retry={prompt.retry} onSubmit={async (code) => prompt.resolve(code)} />
    </Dialog>
  );
}
