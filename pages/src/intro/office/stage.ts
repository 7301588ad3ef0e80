// Renders the office on demand: only while something is animating.
import {
  ACESFilmicToneMapping,
  MathUtils,
  PerspectiveCamera,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { CSS3DObject, CSS3DRenderer } from "three/addons/renderers/CSS3DRenderer.js";
import type { Light } from "./city.ts";
import { createColleague } from "./colleague.ts";
import { createInterior } from "./interior.ts";
import { createWorkstation, type Mount } from "./workstation.ts";

export type Screens = Record<"left" | "centre" | "right", HTMLElement>;
export type Stage = ReturnType<typeof createStage>;

const CAMERA_START = new Vector3(0, 1.36, 0.82);
const CAMERA_END = new Vector3(0, 1.04, -0.06);
/** Yaw and pitch, in radians. */
const DEFAULT_GAZE = new Vector2(0, -0.125);
const [LOOK_MIN, LOOK_MAX] = [new Vector2(-1.3, -0.6), new Vector2(1.3, 0.45)];
/** The DOM panels' scale. Browsers blur and mis-hit-test elements that are scaled down too far. */
const PIXELS_PER_METRE = 800;
/** A slower frame lowers the resolution during animation. The final frame is always at full resolution. */
const SLOW_FRAME_MS = 50;

export function createStage(
  container: HTMLElement,
  context: WebGL2RenderingContext,
  timeOfDay: string,
  light: Light,
) {
  const canvas = context.canvas as HTMLCanvasElement;
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.toneMapping = ACESFilmicToneMapping;
  Object.assign(renderer.shadowMap, { enabled: true, autoUpdate: false, needsUpdate: true });
  const [interior, workstation, colleague] = [
    createInterior(timeOfDay, light),
    createWorkstation(),
    createColleague(),
  ];
  const scene = new Scene().add(interior.root, workstation.root, colleague.root);
  const camera = new PerspectiveCamera(50, 1, 0.05, 120);
  camera.position.copy(CAMERA_START);
  colleague.walk(0, CAMERA_START);

  const overlay = new CSS3DRenderer();
  const panels = new Scene();
  // With `overflow: hidden`, focusing a control would scroll the panels off their monitors.
  overlay.domElement.style.overflow = "clip";
  container.append(canvas, overlay.domElement);
  function createScreen({ anchor, width, height }: Mount): HTMLElement {
    const panel = new CSS3DObject(document.createElement("div"));
    anchor.getWorldPosition(panel.position).multiplyScalar(PIXELS_PER_METRE);
    anchor.getWorldQuaternion(panel.quaternion);
    panel.element.style.width = `${width * PIXELS_PER_METRE}px`;
    panel.element.style.height = `${height * PIXELS_PER_METRE}px`;
    panels.add(panel);
    return panel.element;
  }
  const screens: Screens = {
    centre: createScreen(workstation.mounts.centre),
    left: createScreen(workstation.mounts.left),
    right: createScreen(workstation.mounts.right),
  };
  // Attaches the screens to the document, so that a panel can take focus as soon as it is rendered.
  overlay.render(panels, camera);

  const [gaze, targetGaze] = [DEFAULT_GAZE.clone(), DEFAULT_GAZE.clone()];
  /**
   * Keyed by name, so that a new animation replaces one of the same name. Each returns true when finished.
   */
  const animations = new Map<string, (now: number) => boolean>();
  let [frame, lastFrameAt, downscaleFactor] = [0, 0, 1];

  function renderFrame(resolutionScale: number) {
    const [width, height] = [container.clientWidth, container.clientHeight];
    const ratio = Math.min(devicePixelRatio, 2) * resolutionScale;
    if (canvas.width !== Math.floor(width * ratio) || canvas.height !== Math.floor(height * ratio)) {
      renderer.setDrawingBufferSize(width, height, ratio);
    }
    camera.aspect = width / height;
    // A narrow window widens the view, so that all three monitors stay in it.
    camera.fov = Math.max(50, MathUtils.radToDeg(2 * Math.atan(0.8 / camera.aspect)));
    camera.updateProjectionMatrix();
    camera.rotation.set(gaze.y, gaze.x, 0, "YXZ");
    renderer.render(scene, camera);
    const overlayCamera = camera.clone();
    overlayCamera.position.multiplyScalar(PIXELS_PER_METRE);
    overlay.setSize(width, height);
    overlay.render(panels, overlayCamera);
  }

  function advanceFrame(now: number) {
    const elapsed = lastFrameAt ? now - lastFrameAt : 16;
    if (elapsed > SLOW_FRAME_MS) downscaleFactor = Math.min(downscaleFactor * 2, 4);
    for (const [name, step] of animations) if (step(now)) animations.delete(name);
    gaze.lerp(targetGaze, 1 - Math.exp(-elapsed / 130));
    const moving = animations.size > 0 || gaze.distanceTo(targetGaze) > 0.001;
    renderFrame(moving ? 1 / downscaleFactor : 1);
    [frame, lastFrameAt] = moving ? [requestAnimationFrame(advanceFrame), now] : [0, 0];
    container.toggleAttribute("data-still", !moving);
  }

  function requestRender() {
    container.removeAttribute("data-still");
    frame ||= requestAnimationFrame(advanceFrame);
  }

  function playAnimation(name: string, durationMs: number, pose: (progress: number) => void): Promise<void> {
    const start = performance.now();
    requestRender();
    return new Promise((resolve) =>
      animations.set(name, (now) => {
        const progress = MathUtils.clamp((now - start) / durationMs, 0, 1);
        pose(progress);
        if (progress === 1) resolve();
        return progress === 1;
      }),
    );
  }

  const resizeObserver = new ResizeObserver(requestRender);
  resizeObserver.observe(container);

  return {
    screens,
    look(yaw: number, pitch: number) {
      targetGaze.add(new Vector2(yaw, pitch)).clamp(LOOK_MIN, LOOK_MAX);
      requestRender();
    },
    lookAhead() {
      targetGaze.copy(DEFAULT_GAZE);
      requestRender();
    },
    setAlarm(on: boolean) {
      interior.setAlarm(on);
      workstation.setAlarm(on);
      requestRender();
    },
    playEntrance() {
      targetGaze.copy(DEFAULT_GAZE);
      return playAnimation("walk", 3400, (progress) => {
        interior.openDoor(MathUtils.smoothstep(progress, 0, 0.2));
        colleague.walk(MathUtils.clamp((progress - 0.1) / 0.9, 0, 1), CAMERA_START);
      });
    },
    playGesture: () => playAnimation("speak", 1600, colleague.speak),
    playZoomIn() {
      targetGaze.set(0, -0.04);
      return playAnimation("lean", 650, (progress) =>
        camera.position.lerpVectors(CAMERA_START, CAMERA_END, MathUtils.smootherstep(progress, 0, 1)),
      );
    },
    dispose() {
      cancelAnimationFrame(frame);
      resizeObserver.disconnect();
      renderer.dispose();
      // Losing the context frees every buffer and texture at once.
      if (!context.isContextLost()) renderer.forceContextLoss();
      container.replaceChildren();
    },
  };
}
