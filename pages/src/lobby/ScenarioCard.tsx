import { useState } from "preact/hooks";
import { createRoom, enterRoom } from "../client/room-storage.ts";
import type { Mode, NewRoom, ScenarioSummary } from "../generated/engine.ts";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Form } from "../ui/Form.tsx";
import { formatCount } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";

interface Props {
  scenario: ScenarioSummary;
  /** Identifies the scenario to the server: a library id, or the file's text. */
  roomOptions: Pick<NewRoom, "scenario" | "source">;
}

export function ScenarioCard({ scenario, roomOptions }: Props) {
  const { title, kind, difficulty, minutes, teaches, variants, modes } = scenario;
  const [dialogOpen, setDialogOpen] = useState(false);
  const startRoom = (room: NewRoom) => createRoom({ ...roomOptions, ...room }).then(enterRoom);
  const startFacilitatedRoom = (mode: Mode, variant: string) =>
    startRoom({ mode, facilitated: true, variant: variant ? Number(variant) : undefined });
  return (
    <article class="panel scenario" aria-label={title}>
      <p class="eyebrow row">
        <Icon name={kind === "security" ? "shield" : "pulse"} /> {kind}
        <span class={`push-right difficulty ${difficulty}`}>{difficulty}</span>
      </p>
      <h3>{title}</h3>
      <p class="muted">{teaches}</p>
      <p class="muted small scenario-size">
        {minutes} minutes · {formatCount(variants, "variant")}
      </p>
      <div class="row scenario-buttons">
        {modes.map((mode) => (
          <AsyncButton key={mode} size="small" action={() => startRoom({ mode })}>
            {mode === "team" ? "Team" : "Coached"}
          </AsyncButton>
        ))}
        <Button size="small" onClick={() => setDialogOpen(true)}>
          Tabletop
        </Button>
      </div>
      {dialogOpen && (
        <Dialog title={`Tabletop exercise: ${title}`} onClose={() => setDialogOpen(false)}>
          <p class="muted">
            You are the facilitator: you see the answer and have no vote. Your team joins a waiting room. You
            choose an incident commander, then start the clock.
          </p>
          <Form
            submitLabel="Open the waiting room"
            onSubmit={({ getText }) => startFacilitatedRoom(getText("mode") as Mode, getText("variant"))}
          >
            <Field label="Played as">
              <select name="mode">
                {modes.map((mode) => (
                  <option key={mode} value={mode}>
                    {mode === "team"
                      ? "Team: a board, votes and a live clock"
                      : "Coached: a console, hints and no time pressure"}
                  </option>
                ))}
              </select>
            </Field>
            <Field label="Variant" hint="The waiting room shows you its root cause">
              <select name="variant">
                <option value="">Random</option>
                {[...Array(variants).keys()].map((variant) => (
                  <option key={variant} value={variant}>
                    Variant {variant + 1}
                  </option>
                ))}
              </select>
            </Field>
          </Form>
        </Dialog>
      )}
    </article>
  );
}
