import { fetchHealth } from "../client/health.ts";
import { useAsyncValue } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { Form } from "../ui/Form.tsx";
import { Page } from "../ui/Page.tsx";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { enrolOperator, fetchChallenge, signIn } from "./session.ts";

export function SignIn() {
  const { value: health, error } = useAsyncValue(fetchHealth, []);
  if (health && !health.realTenant) {
    return (
      <Page narrow title="Real tenant">
        <h1>No real tenant is connected</h1>
        <p class="muted">
          Set <code>VISION_ONE_URL</code> and <code>VISION_ONE_TOKEN</code> to triage your own Vision One
          alerts here. It starts read-only.
        </p>
        <a class="button primary" href="/triage">
          Try the simulated tenant
        </a>
      </Page>
    );
  }
  return (
    <Page narrow title="Operator sign-in">
      <h1>Sign in to the real tenant</h1>
      <p class="muted">
        Real alerts are for operators only. Signing in lets you read and start runs for two hours. Every
        approval asks for your passkey again.
      </p>
      <Form submitLabel="Sign in with a passkey" onSubmit={signIn} />
      <ErrorMessage error={error} />
      <p class="muted small">No passkey yet? Whoever runs this deployment can make you an enrolment link.</p>
    </Page>
  );
}

export function Enrol({ code, onDone }: { code: string; onDone(): void }) {
  const { value, error } = useAsyncValue(() => fetchChallenge({ enrol: code }), []);
  return (
    <Page narrow title="Enrol">
      <h1>Become an operator</h1>
      {value && (
        <>
          <p class="muted">
            This link works once, and enrols you as <bdi>{value.name}</bdi>. The passkey will sign changes to
            a real Vision One tenant, so make it in a browser that no agent controls.
          </p>
          <Form submitLabel="Create my passkey" onSubmit={() => enrolOperator(code).then(onDone)} />
        </>
      )}
      {!value && !error && <Loading />}
      <ErrorMessage error={error} />
      {error && <Button onClick={onDone}>Go to sign-in</Button>}
    </Page>
  );
}
