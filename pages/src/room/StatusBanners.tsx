import { useRoom } from "../client/room.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { createDialogOpener } from "./navigation.ts";

/** Banners under the header that explain why the room is not progressing. */
export function StatusBanners() {
  const { view, me, connectionStatus } = useRoom();
  const { room, incident } = view.value;
  const running = incident && room.phase !== "waiting" && room.phase !== "ended";
  if (connectionStatus.value === "offline") {
    return (
      <p class="status-banner offline" role="alert">
        <span class="spinner" />
        Connection lost. Reconnecting…
      </p>
    );
  }
  if (!running) return null;
  return (
    <>
      {room.clock.paused && (
        <p class="status-banner">
          <Icon name="pause" /> The clock is paused.
        </p>
      )}
      {!room.commander && room.approver === "commander" && (
        <p class="status-banner decide">
          There is no incident commander, so nothing can be approved.
          {me.value.isOwner && (
            <Button tone="decide" size="small" onClick={createDialogOpener({ name: "people" })}>
              Choose an incident commander
            </Button>
          )}
        </p>
      )}
    </>
  );
}
