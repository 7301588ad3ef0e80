// The viewer's empty state.
import type { ComponentChildren } from "preact";
import { Field, Form } from "../ui/Form.tsx";
import type { Credentials } from "./account.ts";

interface Props {
  /** Undefined if the tab is already signed in. */
  onSignIn?(credentials: Credentials): Promise<unknown>;
  /** The buttons. */
  children: ComponentChildren;
}

export function Welcome({ onSignIn, children }: Props) {
  return (
    <section class="viewer-welcome">
      <Illustration />
      <h2>{onSignIn ? "Watch an attack cross your network" : "Waiting for a replay"}</h2>
      <p class="muted">
        {onSignIn
          ? "Vigil, or any MCP client, sends the steps. Each node is highlighted in turn, with the ATT&CK technique that reached it. An account takes one click."
          : "While this tab is listening, a network or a kill chain sent to its account appears here."}
      </p>
      <div class="row">{children}</div>
      <p class="muted small">
        Or drop a JSON file here{onSignIn && ", which creates an account to keep it in"}:
        <code class="mono">
          {'{"nodes": [{"id": "a"}, {"id": "b"}], "edges": [{"source": "a", "target": "b"}]}'}
        </code>
      </p>
      {onSignIn && (
        <details>
          <summary class="muted">Sign in to an account you have</summary>
          <Form
            inline
            submitLabel="Sign in"
            tone="plain"
            onSubmit={({ getText }) =>
              onSignIn({ username: getText("username"), password: getText("password") })
            }
          >
            <Field label="Username">
              <input name="username" autocomplete="username" required />
            </Field>
            <Field label="Password">
              <input name="password" type="password" autocomplete="current-password" required />
            </Field>
          </Form>
        </details>
      )}
    </section>
  );
}

function Illustration() {
  return (
    <svg class="viewer-illustration" viewBox="0 0 220 90" aria-hidden="true">
      <path d="M20 45C50 45 50 72 80 72S110 45 140 45 170 18 200 18" />
      <path class="viewer-lit" d="M20 45C50 45 50 18 80 18S110 45 140 45 170 72 200 72" />
      <circle cx="80" cy="72" r="10" />
      <circle cx="200" cy="18" r="10" />
      <g class="viewer-lit">
        <circle cx="20" cy="45" r="10" />
        <circle cx="80" cy="18" r="10" />
        <circle cx="140" cy="45" r="10" />
        <circle cx="200" cy="72" r="10" />
      </g>
    </svg>
  );
}
