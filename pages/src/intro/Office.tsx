// The 3D office, with DOM panels positioned on its monitors.
import { type ComponentChildren, createPortal } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Light } from "./office/city.ts";
import { createStage, type Screens, type Stage } from "./office/stage.ts";

const RADIANS_PER_PIXEL = 0.0022;
const LOOK_KEYS: Record<string, [number, number]> = {
  ArrowLeft: [0.2, 0],
  ArrowRight: [-0.2, 0],
  ArrowUp: [0, 0.12],
  ArrowDown: [0, -0.12],
};

interface OfficeProps {
  context: WebGL2RenderingContext;
  /** Shown on the wall clock. */
  timeOfDay: string;
  light: Light;
  panels: Record<keyof Screens, ComponentChildren>;
  alarmActive: boolean;
  /** The index of the current briefing line. */
  lineIndex: number;
  leaving: boolean;
  onLeaveEnd(): void;
  onContextLost(): void;
}

export function Office({
  context,
  timeOfDay,
  light,
  panels,
  alarmActive,
  lineIndex,
  leaving,
  onLeaveEnd,
  onContextLost,
}: OfficeProps) {
  const container = useRef<HTMLDivElement>(null);
  const [stage, setStage] = useState<Stage>();

  useEffect(() => {
    if (!container.current) return;
    const created = createStage(container.current, context, timeOfDay, light);
    setStage(created);
    context.canvas.addEventListener("webglcontextlost", onContextLost);
    return () => {
      context.canvas.removeEventListener("webglcontextlost", onContextLost);
      created.dispose();
    };
  }, [context]);

  useEffect(() => {
    if (!stage) return;
    stage.setAlarm(alarmActive);
    if (!alarmActive) void stage.playEntrance().then(stage.playGesture);
  }, [stage, alarmActive]);

  useEffect(() => {
    if (lineIndex > 0) void stage?.playGesture();
  }, [stage, lineIndex]);

  useEffect(() => {
    if (leaving) void stage?.playZoomIn().then(onLeaveEnd);
  }, [stage, leaving]);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const delta = LOOK_KEYS[event.key];
      if (event.altKey || event.metaKey || !(delta || event.key === "Home")) return;
      if (event.target instanceof Element && event.target.closest("input, textarea, select, dialog")) return;
      event.preventDefault();
      if (delta) stage?.look(...delta);
      else stage?.lookAhead();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [stage]);

  return (
    <div
      ref={container}
      class="intro-office"
      onPointerMove={({ buttons, movementX, movementY }) => {
        if (buttons === 1) stage?.look(movementX * RADIANS_PER_PIXEL, movementY * RADIANS_PER_PIXEL);
      }}
    >
      {stage &&
        (["centre", "left", "right"] as const).map((name) => createPortal(panels[name], stage.screens[name]))}
    </div>
  );
}
