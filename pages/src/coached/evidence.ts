import { useMemo } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import type { Content, EvidenceView, ObservationBody } from "../generated/engine.ts";
import { announce } from "../ui/announcer.ts";
import { useAsyncValue } from "../ui/async-hooks.ts";
import { useConsoleState } from "./console-state.ts";

/** Returns a function that selects an evidence item and reads its current content from the simulation. */
export function useOpenEvidence(): (item: EvidenceView) => Promise<void> {
  const [{ call }, consoleState] = [useRoom(), useConsoleState()];
  return async ({ id, kind, title }) => {
    consoleState.showEvidence(id);
    await (kind === "artifact"
      ? call("inspect_artifact", { artifactId: id })
      : call("run_diagnostic", { diagnosticId: id }));
    announce(`Opened “${title}”`, { urgent: true });
  };
}

/** The content of all opened evidence, by observation id. Each is fetched once. */
export function useEvidenceContents() {
  const { view, requestJson, token } = useRoom();
  const contents = useMemo(() => new Map<string, Content>(), []);
  const ids = token
    ? (view.value.situation?.evidence.flatMap(({ observation }) => observation ?? []) ?? [])
    : [];
  const fetchContent = async (id: string) =>
    contents.set(id, (await requestJson<ObservationBody>(`/observations/${id}`)).content);
  const { error } = useAsyncValue(
    () => Promise.all(ids.filter((id) => !contents.has(id)).map(fetchContent)),
    [ids.join()],
  );
  return { error, getContent: ({ observation }: EvidenceView) => contents.get(observation ?? "") };
}
