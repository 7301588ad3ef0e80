import { useState } from "preact/hooks";
import { useRoom } from "../../client/room.ts";
import { webMcpStatus } from "../../client/webmcp.ts";
import { type AgentSeat, type Mode, RenameLengths } from "../../generated/engine.ts";
import { CopyField } from "../../ui/CopyField.tsx";
import { Field, Form } from "../../ui/Form.tsx";
import { Badge } from "../../ui/Panel.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { ModelSeat } from "./ModelSeat.tsx";
import { getClientSetups } from "./mcp-client-setups.ts";

const FIRST_TOOLS: Record<Mode, string> = { team: "join_room", coached: "get_incident", triage: "get_alert" };

export function ConnectAgent() {
  const { view, me, requestJson, agentToken } = useRoom();
  const [agentSeat, setAgentSeat] = useState<AgentSeat | null>(null);
  const [client, setClient] = useState("Claude Code");
  const { seats, incident, room } = view.value;
  const { seat, canManage } = me.value;
  const token = agentSeat?.agentToken ?? (seat?.hasVote ? agentToken : null);
  const agent = agentSeat ? seats[agentSeat.id] : seat;
  const setups = getClientSetups(location.origin, token ?? "", FIRST_TOOLS[room.mode]);
  const setup = setups[client];
  const clients = [...Object.keys(setups), ...(agentSeat ? [] : ["This browser"])];
  const createAgentSeat = async (name: string) => {
    setAgentSeat(await requestJson<AgentSeat>("/agents", { body: { name } }));
    if (!setup) setClient("Claude Code");
  };
  return (
    <>
      {token && (
        <section class="stack">
          <div class="row">
            <h3>{agentSeat ? <bdi>{agent?.name}</bdi> : "Your own agent"}</h3>
            <span role="status">
              <Badge tone={agent?.agentSeen ? "good" : "neutral"}>
                {agent?.agentSeen ? "Has called a tool" : "No call yet"}
              </Badge>
            </span>
          </div>
          <p class="muted">
            {agentSeat
              ? "It has a seat and a vote of its own. Copy its configuration now: the token is shown only once."
              : "It shares your seat and your vote, and your vote overrides its vote."}{" "}
            Its token can never approve.
          </p>
          <Tabs
            label="Client"
            tabs={clients.map((id) => ({ id, label: id }))}
            current={client}
            onChange={setClient}
          >
            {setup ? <CopyField label={setup.instruction} value={setup.text} /> : <WebMcpStatus />}
          </Tabs>
          <p class="muted small">
            ChatGPT cannot connect: its connectors need OAuth, which Countersign does not support.
          </p>
          {incident && (
            <CopyField prose label="Then give it this first instruction" value={incident.firstInstruction} />
          )}
        </section>
      )}
      {canManage && (
        <section>
          <Form
            inline
            tone="plain"
            submitLabel="Add the agent"
            onSubmit={({ getText }) => createAgentSeat(getText("name"))}
          >
            <Field label="Add an agent with its own seat and vote">
              <input name="name" placeholder="Its name" required maxLength={RenameLengths.name} />
            </Field>
          </Form>
        </section>
      )}
      <ModelSeat />
    </>
  );
}

function WebMcpStatus() {
  const status = webMcpStatus.value;
  if (status === null) return <p>The tools are being registered.</p>;
  if (status === "unavailable")
    return <p>This page could not register its tools. Use one of the other clients.</p>;
  return (
    <p>
      {status.tools} tools are registered through{" "}
      {status.via === "native"
        ? "this browser's own WebMCP, so an agent in this browser needs no set-up."
        : "a WebMCP polyfill, which not every agent finds. For Chrome's own, turn on chrome://flags/#enable-webmcp-testing."}
    </p>
  );
}
