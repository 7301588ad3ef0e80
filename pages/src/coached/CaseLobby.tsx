import { useRoom } from "../client/room.ts";
import { webMcpStatus } from "../client/webmcp.ts";
import type { Incident } from "../generated/engine.ts";
import { createDialogOpener } from "../room/navigation.ts";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { CopyField } from "../ui/CopyField.tsx";
import { formatScenarioTime } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { ErrorMessage } from "../ui/States.tsx";

const FEATURES = [
  ["search", "Read the evidence", "Raw, as an analyst gets it, or explained in plain words."],
  ["sign", "You approve every action", "An agent can read, explain and propose. Only you can act."],
  ["clock", "Take your time", "Only actions and reading evidence advance the clock. Their order matters."],
] as const;

export function CaseLobby({ incident }: { incident: Incident }) {
  const { view, me, call } = useRoom();
  const task = useAsyncTask();
  const agentConnected = me.value.seat?.agentSeen;
  const features = view.value.room.clockKind === "stepped" ? FEATURES : FEATURES.slice(0, -1);
  const startCase = () => task.run(() => call("set_scene", { scene: "alarm" }));
  return (
    <div class="case-lobby">
      <div class="stack">
        <p class="eyebrow">Coached case · about {incident.parMinutes} minutes</p>
        <h2>It is {formatScenarioTime(incident.startsAt, 0).slice(0, 5)}, and you are on call.</h2>
        <ul class="case-features">
          {features.map(([icon, title, text]) => (
            <li key={title}>
              <Icon name={icon} />
              <strong>{title}</strong>
              <span class="muted">{text}</span>
            </li>
          ))}
        </ul>
        <div class="case-start row">
          <Button tone="primary" size="large" icon="play" busy={task.busy} onClick={startCase}>
            {agentConnected ? "Start the shift" : "Play without an agent"}
          </Button>
          {!agentConnected && (
            <p class="muted small">A scripted coach guides you. An agent can join at any time.</p>
          )}
          <ErrorMessage error={task.error} />
        </div>
      </div>
      <section class="panel stack" aria-label="Your agent">
        <div class={`agent-presence ${agentConnected ? "present" : ""}`} role="status">
          <Icon name="agent" />
          <p>
            <strong>{agentConnected ? "Your agent is here" : "No agent has called yet"}</strong>
            <span class="muted">
              {agentConnected ? "It has called one of this case's tools." : describeWebMcpStatus()}
            </span>
          </p>
        </div>
        <CopyField prose label="Give your agent this first instruction" value={incident.firstInstruction} />
        {!agentConnected && (
          <Button icon="link" onClick={createDialogOpener({ name: "agent" })}>
            Connect an MCP client
          </Button>
        )}
      </section>
    </div>
  );
}

function describeWebMcpStatus(): string {
  const status = webMcpStatus.value;
  if (status === null) return "Offering the case's tools to your browser…";
  if (status === "unavailable") return "This browser cannot offer tools, but any MCP client can connect.";
  return `This page offers ${status.tools} WebMCP tools to a browser agent.`;
}
