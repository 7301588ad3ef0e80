// A coached case: its lobby, the intro scene, then the console.
import { useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { RoomHeader } from "../room/RoomHeader.tsx";
import { lazyComponent } from "../ui/lazy.tsx";
import { CaseLobby } from "./CaseLobby.tsx";
import { Console } from "./Console.tsx";
import { useSpokenGuidance } from "./speech.ts";
import "./coached.css";

const IntroScene = lazyComponent(async () => (await import("../intro/IntroScene.tsx")).IntroScene);
const WaitingRoom = lazyComponent(async () => (await import("../room/WaitingRoom.tsx")).WaitingRoom);

export function CoachedRoom() {
  const { view, me } = useRoom();
  const { incident, room } = view.value;
  // The server stores the scene, so that it survives a reload and the agent can read it.
  const scene = me.value.canRespond ? me.value.seat?.scene : "console";
  const [initialScene] = useState(scene);
  useSpokenGuidance();
  if (!incident) return null;
  return (
    <div class="coached">
      <RoomHeader />
      {room.phase === "waiting" ? (
        <WaitingRoom />
      ) : (
        <main>
          {scene === "lobby" ? (
            <CaseLobby incident={incident} />
          ) : scene === "alarm" || scene === "briefing" ? (
            <IntroScene incident={incident} scene={scene} />
          ) : (
            <Console focusCoach={scene !== initialScene} />
          )}
        </main>
      )}
    </div>
  );
}
