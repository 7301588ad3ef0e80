import { useRoom } from "../client/room.ts";
import type { ObservationBody } from "../generated/engine.ts";
import { useAsyncValue } from "../ui/async-hooks.ts";
import { lazyComponent } from "../ui/lazy.tsx";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { EvidenceContent, type PivotProps } from "./EvidenceContent.tsx";

const RelatedAlertObservations = lazyComponent(
  async () => (await import("./AlertObservationList.tsx")).RelatedAlertObservations,
);

type Props = PivotProps & { id: string };

/** One observation, in any room mode. Viewing it does not advance the clock. */
export function ObservationViewer({ id, onPivot }: Props) {
  if (useRoom().view.value.alert) return <RelatedAlertObservations id={id} />;
  return <DrillObservation key={id} id={id} onPivot={onPivot} />;
}

function DrillObservation({ id, onPivot }: Props) {
  const { requestJson } = useRoom();
  const { value, error } = useAsyncValue(() => requestJson<ObservationBody>(`/observations/${id}`), []);
  if (error) return <ErrorMessage error={error} />;
  return value ? <EvidenceContent content={value.content} onPivot={onPivot} /> : <Loading />;
}
