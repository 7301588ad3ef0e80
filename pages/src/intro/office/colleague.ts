// The colleague who gives the briefing. Modelled facing +z.
import {
  CapsuleGeometry,
  CatmullRomCurve3,
  type Material,
  MathUtils,
  PointLight,
  SphereGeometry,
  TorusGeometry,
  Vector3,
} from "three";
import { createMug } from "./furniture.ts";
import { DOOR } from "./interior.ts";
import {
  createBox,
  createCylinder,
  createGroup,
  createMesh,
  createRoundedBox,
  createSphere,
  matteMaterial,
  type Vec3,
  withRotation,
  withScale,
} from "./primitives.ts";

const END_POSITION = new Vector3(0.6, 0, -1.35);
const STRIDES = 4;
const PATH = new CatmullRomCurve3([
  new Vector3(DOOR.x, 0, DOOR.z - 0.8),
  new Vector3(DOOR.x - 0.15, 0, DOOR.z + 0.8),
  new Vector3(1.6, 0, -2.8),
  END_POSITION,
]);

/** The origin is at `joint`. */
function createLimb(radius: number, length: number, material: Material, joint: Vec3) {
  return createGroup(
    joint,
    createMesh(new CapsuleGeometry(radius, length, 6, 14), material, [0, -length / 2, 0]),
  );
}

function createFace(skin: Material) {
  const [hair, dark] = [matteMaterial(0x2a1c22), matteMaterial(0x14121a)];
  const createSide = (side: number) => [
    withScale(createSphere(0.0105, dark, [side * 0.042, 0.008, 0.101]), 1, 1.25, 0.6),
    createMesh(new TorusGeometry(0.031, 0.0035, 6, 22), dark, [side * 0.042, 0.008, 0.113]),
    withRotation(
      createRoundedBox([0.036, 0.007, 0.008], 0.003, hair, [side * 0.043, 0.052, 0.096]),
      0,
      0,
      side * -0.14,
    ),
    createSphere(0.021, skin, [side * 0.107, -0.005, 0]),
  ];
  const cap = createMesh(
    new SphereGeometry(0.123, 24, 14, 0, Math.PI * 2, 0, 1.62),
    hair,
    [0, 0.014, -0.004],
  );
  return [
    withScale(createSphere(0.11, skin, [0, 0, 0]), 0.97, 1.12, 1),
    withRotation(cap, -0.62, 0, 0.12),
    createSphere(0.058, hair, [0, 0.135, -0.07]),
    createSphere(0.015, skin, [0, -0.02, 0.109]),
    createBox([0.022, 0.004, 0.004], dark, [0, 0.014, 0.115]),
    ...createSide(-1),
    ...createSide(1),
  ];
}

export function createColleague() {
  const [skin, jumper, denim] = [matteMaterial(0xc68f6a), matteMaterial(0x2f8a86), matteMaterial(0x27324d)];
  const mouth = withScale(createSphere(0.02, matteMaterial(0x5e2a2a), [0, -0.06, 0.092]), 1, 0.25, 0.4);
  const head = createGroup([0, 1.62, 0.01], ...createFace(skin), mouth);
  const legs = [-1, 1].map((side) => createLimb(0.078, 0.78, denim, [side * 0.088, 0.87, 0]));
  const createArm = (side: number) => {
    const forearm = createLimb(0.043, 0.22, jumper, [0, -0.26, 0]).add(
      createSphere(0.042, skin, [0, -0.28, 0]),
    );
    const upper = createLimb(0.051, 0.25, jumper, [side * 0.195, 1.385, 0]).add(forearm);
    return { upper: withRotation(upper, 0, 0, side * 0.13), forearm };
  };
  const [carrying, free] = [createArm(1), createArm(-1)];
  withRotation(carrying.forearm, -1.95, 0, -0.35).add(
    withRotation(createMug(0xe9c55a, [-0.05, -0.3, -0.04]), 1.95, 0, 0),
  );
  const createStrap = (side: number) =>
    withRotation(
      createBox([0.012, 0.21, 0.004], matteMaterial(0xdfe4ee), [side * 0.03, 1.36, 0.118]),
      -0.16,
      0,
      side * -0.26,
    );
  // Simulates light from the monitors.
  const fill = new PointLight(0xffe2c4, 1.5, 2.6, 1.4);
  fill.position.set(END_POSITION.x - 0.55, 1.75, END_POSITION.z + 0.85);
  const body = createGroup(
    [0, 0, 0],
    withScale(createMesh(new CapsuleGeometry(0.17, 0.36, 8, 18), jumper, [0, 1.14, 0]), 1.08, 1, 0.72),
    withScale(createSphere(0.1, jumper, [0, 1.385, 0]), 2.2, 0.85, 1),
    withRotation(
      createMesh(new TorusGeometry(0.058, 0.024, 8, 18), jumper, [0, 1.475, 0.004]),
      Math.PI / 2,
      0,
      0,
    ),
    createCylinder([0.042, 0.046, 0.1], skin, [0, 1.5, 0.004]),
    createStrap(-1),
    createStrap(1),
    createRoundedBox([0.056, 0.078, 0.006], 0.003, matteMaterial(0xf0f2f6), [0, 1.225, 0.131]),
    head,
    carrying.upper,
    free.upper,
    ...legs,
  );
  return {
    root: createGroup([0, 0, 0], body, fill),
    /** `progress` runs from 0 (in the corridor) to 1 (at the desk, facing `listener`). */
    walk(progress: number, listener: Vector3) {
      const swing = Math.sin(progress * STRIDES * 2 * Math.PI) * Math.min(1, (1 - progress) * 8);
      const heading = PATH.getTangentAt(progress);
      const toListener = listener.clone().sub(END_POSITION);
      heading.lerp(toListener.normalize(), MathUtils.smoothstep(progress, 0.8, 1));
      body.visible = progress > 0;
      body.position.copy(PATH.getPointAt(progress)).setY(-0.02 * Math.abs(swing));
      body.rotation.y = Math.atan2(heading.x, heading.z);
      for (const [index, leg] of legs.entries()) leg.rotation.x = swing * (index ? 0.42 : -0.42);
      free.upper.rotation.x = swing * 0.35;
    },
    /** `progress` runs from 0 to 1. The gesture starts and ends in the rest pose. */
    speak(progress: number) {
      const lift = Math.sin(progress * Math.PI);
      withRotation(free.forearm, -0.25 - lift * 1.6, 0, -lift * 0.4);
      withRotation(head, 0.1 + lift * Math.sin(progress * 9) * 0.05, 0, lift * 0.07);
      mouth.scale.y = 0.25 + lift * Math.abs(Math.sin(progress * 22)) * 0.5;
    },
  };
}
