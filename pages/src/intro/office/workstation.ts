// The user's workstation. Its monitors are only frames: DOM panels are overlaid on them.
import { InstancedMesh, Matrix4, Object3D, PointLight } from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { createMug, createPlant, createTable, PLASTIC, TABLE_HEIGHT } from "./furniture.ts";
import {
  createBox,
  createCylinder,
  createGroup,
  createRoundedBox,
  createSphere,
  emissiveMaterial,
  matteMaterial,
  type Vec3,
  withRotation,
  withScale,
} from "./primitives.ts";

/** A panel's anchor, and its size in metres. */
export interface Mount {
  anchor: Object3D;
  width: number;
  height: number;
}

function createMonitor(width: number, height: number, position: Vec3, angle: number) {
  const middle = 0.1 + height / 2;
  const anchor = new Object3D();
  anchor.position.set(0, middle, 0.014);
  const root = createGroup(
    position,
    createRoundedBox([width + 0.022, height + 0.022, 0.026], 0.008, matteMaterial(0x171b24), [0, middle, 0]),
    createBox([0.05, 0.2, 0.02], matteMaterial(0x586175), [0, 0.1, -0.025]),
    createRoundedBox([0.22, 0.012, 0.15], 0.005, matteMaterial(0x586175), [0, 0.006, 0]),
    anchor,
  );
  return { root: withRotation(root, 0, angle, 0), mount: { anchor, width, height } satisfies Mount };
}

function createKeyboard(position: Vec3): Object3D {
  const [columns, rows, pitch] = [15, 4, 0.0245];
  const cap = new RoundedBoxGeometry(0.02, 0.01, 0.02, 1, 0.003);
  const keys = new InstancedMesh(cap, matteMaterial(0x66708a), columns * rows);
  for (let key = 0; key < keys.count; key++) {
    const [x, z] = [((key % columns) - 7) * pitch, (Math.floor(key / columns) - 2) * pitch];
    keys.setMatrixAt(key, new Matrix4().makeTranslation(x, 0.018, z));
  }
  return createGroup(
    position,
    createRoundedBox([0.39, 0.016, 0.145], 0.006, matteMaterial(PLASTIC), [0, 0.008, 0]),
    createRoundedBox([0.17, 0.01, 0.02], 0.003, matteMaterial(0x66708a), [0, 0.018, 2 * pitch]),
    keys,
  );
}

function createNotebook(position: Vec3): Object3D {
  const pen = withRotation(
    createCylinder([0.004, 0.004, 0.14], matteMaterial(0x3f6fd1), [0.02, 0.02, 0]),
    Math.PI / 2,
    0,
    0.5,
  );
  return createGroup(
    position,
    createRoundedBox([0.16, 0.008, 0.21], 0.003, matteMaterial(0x27405e), [0, 0.004, 0]),
    createBox([0.15, 0.008, 0.2], matteMaterial(0xcfc8b8), [0, 0.011, 0]),
    pen,
  );
}

export function createWorkstation() {
  const left = createMonitor(0.48, 0.34, [-0.585, TABLE_HEIGHT, -0.415], 0.4);
  const centre = createMonitor(0.66, 0.36, [0, TABLE_HEIGHT, -0.51], 0);
  const right = createMonitor(0.48, 0.34, [0.585, TABLE_HEIGHT, -0.415], -0.4);
  const screenLight = new PointLight(0x7fa6ff, 0.3, 1.6, 1.4);
  screenLight.position.set(0, 1, -0.3);
  const root = createGroup(
    [0, 0, 0],
    createTable(2.5, 0.95, [0, 0, -0.2]),
    createRoundedBox([0.86, 0.004, 0.3], 0.002, matteMaterial(0x252e44), [0.06, TABLE_HEIGHT + 0.002, -0.17]),
    createKeyboard([-0.02, TABLE_HEIGHT + 0.004, -0.19]),
    withScale(createSphere(0.03, matteMaterial(0x66708a), [0.32, TABLE_HEIGHT + 0.012, -0.18]), 1, 0.65, 1.7),
    withRotation(createMug(0xe6e0d4, [-0.5, TABLE_HEIGHT, -0.17]), 0, 2.7, 0),
    withRotation(createNotebook([0.66, TABLE_HEIGHT, -0.12]), 0, -0.35, 0),
    createPlant(0.3, [-1.02, TABLE_HEIGHT, -0.36]),
    createBox([2.3, 0.006, 0.006], emissiveMaterial(0x3f6fd1), [0, TABLE_HEIGHT + 0.003, -0.665]),
    left.root,
    centre.root,
    right.root,
    screenLight,
  );
  return {
    root,
    mounts: { left: left.mount, centre: centre.mount, right: right.mount },
    setAlarm: (on: boolean) => screenLight.color.set(on ? 0xff4a3d : 0x7fa6ff),
  };
}
