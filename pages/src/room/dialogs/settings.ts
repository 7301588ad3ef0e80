import { signal } from "@preact/signals";
import { useRoom } from "../../client/room.ts";
import type { Settings, SettingsChange } from "../../generated/engine.ts";
import { useAsyncValue } from "../../ui/async-hooks.ts";

const settings = signal<Settings | null>(null);

/** The room's settings, refetched whenever a component that uses them mounts. */
export function useRoomSettings() {
  const { requestJson } = useRoom();
  const { error } = useAsyncValue(async () => {
    settings.value = await requestJson<Settings>("/settings");
  }, []);
  const updateSettings = async (body: SettingsChange) => {
    settings.value = await requestJson<Settings>("/settings", { method: "PATCH", body });
  };
  return { settings: settings.value, error, updateSettings };
}
