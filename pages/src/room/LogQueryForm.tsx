import { type Signal, useSignal } from "@preact/signals";
import { useRoom } from "../client/room.ts";
import { QueryLogsLengths, type Window } from "../generated/engine.ts";
import { Field, Form, type FormValues } from "../ui/Form.tsx";

const WINDOW_LABELS: Record<Window, string> = {
  "5m": "5 minutes",
  "15m": "15 minutes",
  "1h": "Hour",
  "24h": "24 hours",
};

interface Props {
  defaultWindow: Window;
  /** Lets the parent component set the filter. */
  filter?: Signal<string>;
  onResult?(result: Record<string, unknown>): void;
}

export function LogQueryForm({ defaultWindow, filter: externalFilter, onResult }: Props) {
  const { view, call } = useRoom();
  const localFilter = useSignal("");
  const filter = externalFilter ?? localFilter;
  const queryLogs = ({ getText }: FormValues) =>
    call("query_logs", {
      service: getText("service"),
      window: getText("window") as Window,
      filter: filter.value.trim(),
    }).then(onResult);
  return (
    <Form inline keepValues submitLabel="Query the logs" draftName="log query" onSubmit={queryLogs}>
      <Field label="Service">
        <select name="service">
          {view.value.incident?.services.map((service) => (
            <option key={service}>{service}</option>
          ))}
        </select>
      </Field>
      <Field label="In the last">
        <select name="window">
          {Object.entries(WINDOW_LABELS).map(([id, label]) => (
            <option key={id} value={id} selected={id === defaultWindow}>
              {label}
            </option>
          ))}
        </select>
      </Field>
      <Field label="Containing">
        <input
          // Without a name it has no draft, which would overwrite the parent's value.
          name={externalFilter ? undefined : "filter"}
          maxLength={QueryLogsLengths.filter}
          value={filter.value}
          onInput={(event) => (filter.value = event.currentTarget.value)}
        />
      </Field>
    </Form>
  );
}
