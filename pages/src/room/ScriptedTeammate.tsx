import type { ComponentProps } from "preact";
import { useRoom } from "../client/room.ts";
import type { RoomState } from "../client/room-state.ts";
import { AsyncButton } from "../ui/AsyncButton.tsx";

export const hasScriptedTeammate = ({ seats }: RoomState) =>
  Object.values(seats).some((seat) => seat.kind === "house" && !seat.left);

export function AddScriptedTeammateButton(
  buttonProps: Pick<ComponentProps<typeof AsyncButton>, "class" | "size">,
) {
  const { call } = useRoom();
  return (
    <AsyncButton {...buttonProps} icon="system" action={() => call("start_house", {})}>
      Add a scripted teammate
    </AsyncButton>
  );
}
