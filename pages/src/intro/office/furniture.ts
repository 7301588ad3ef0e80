// The office's furniture.
import { type Object3D, TorusGeometry } from "three";
import {
  createBox,
  createCylinder,
  createGlow,
  createGroup,
  createMesh,
  createRoundedBox,
  createSphere,
  emissiveMaterial,
  mapRange,
  matteMaterial,
  type Vec3,
  withRotation,
  withScale,
} from "./primitives.ts";

export const TABLE_HEIGHT = 0.74;
export const PLASTIC = 0x232936;
export const LAMPLIGHT = 0xffc27d;

export function createTable(width: number, depth: number, position: Vec3): Object3D {
  const createLeg = (side: number) =>
    createBox([0.05, TABLE_HEIGHT - 0.04, depth - 0.1], matteMaterial(PLASTIC), [
      side * (width / 2 - 0.1),
      0.35,
      0,
    ]);
  const top = createRoundedBox([width, 0.04, depth], 0.012, matteMaterial(0x846a56), [
    0,
    TABLE_HEIGHT - 0.02,
    0,
  ]);
  return createGroup(position, top, createLeg(-1), createLeg(1));
}

export function createIdleWorkstation(position: Vec3, chairAngle: number): Object3D {
  const createScreen = (x: number) =>
    createGroup(
      [x, TABLE_HEIGHT, -0.15],
      createRoundedBox([0.52, 0.31, 0.03], 0.008, matteMaterial(PLASTIC), [0, 0.27, 0]),
      createBox([0.49, 0.28, 0.002], emissiveMaterial(0x0d1830), [0, 0.27, 0.017]),
      createBox([0.04, 0.14, 0.02], matteMaterial(PLASTIC), [0, 0.07, -0.02]),
      createSphere(0.005, emissiveMaterial(0xffa94d), [0.23, 0.122, 0.017]),
    );
  const cloth = matteMaterial(0x35507a);
  const chair = createGroup(
    [0.1, 0, 0.7],
    createRoundedBox([0.46, 0.08, 0.44], 0.035, cloth, [0, 0.47, 0]),
    createRoundedBox([0.43, 0.52, 0.07], 0.035, cloth, [0, 0.83, 0.22]),
    createCylinder([0.025, 0.025, 0.4], matteMaterial(PLASTIC), [0, 0.24, 0]),
    createCylinder([0.05, 0.28, 0.05], matteMaterial(PLASTIC), [0, 0.04, 0]),
  );
  return createGroup(
    position,
    createTable(1.6, 0.75, [0, 0, 0]),
    createScreen(-0.29),
    createScreen(0.29),
    withRotation(chair, 0, chairAngle, 0),
  );
}

export function createRack(position: Vec3): Object3D {
  const units = mapRange(11, (row) =>
    createGroup(
      [0, 0.3 + row * 0.16, 0.4],
      createBox([0.52, 0.13, 0.02], matteMaterial(0x39435a), [0, 0, 0]),
      ...mapRange(1 + ((row * 7) % 4), (led) =>
        createBox([0.018, 0.014, 0.01], emissiveMaterial((row + led) % 3 ? 0x58e0b0 : 0x6db4ff), [
          -0.2 + led * 0.05,
          0,
          0.012,
        ]),
      ),
    ),
  );
  return createGroup(position, createBox([0.62, 2.1, 0.8], matteMaterial(0x161b27), [0, 1.05, 0]), ...units);
}

export function createPlant(size: number, position: Vec3): Object3D {
  const leaves = mapRange(13, (index) => {
    const length = 0.3 + (index % 4) * 0.07;
    const blade = createSphere(1, matteMaterial(index % 2 ? 0x2f7d5b : 0x45a070), [0, length, 0]);
    const leaf = createGroup([0, 0.3, 0], withScale(blade, 0.012, length, 0.055));
    return withRotation(leaf, 0, index * 2.4, 0.1 + (index % 5) * 0.13);
  });
  const pot = createCylinder([0.17, 0.13, 0.36], matteMaterial(0xc9c2b8), [0, 0.18, 0]);
  return withScale(createGroup(position, pot, ...leaves), size, size, size);
}

export function createMug(color: number, position: Vec3): Object3D {
  const glaze = matteMaterial(color);
  return createGroup(
    position,
    createCylinder([0.04, 0.036, 0.092], glaze, [0, 0.046, 0]),
    createCylinder([0.034, 0.034, 0.002], matteMaterial(0x24140b), [0, 0.092, 0]),
    createMesh(new TorusGeometry(0.025, 0.007, 8, 16), glaze, [0.045, 0.048, 0]),
  );
}

export function createPendantLamp(position: Vec3): Object3D {
  const shade = createCylinder([0.04, 0.2, 0.17], matteMaterial(0x2c3444), [0, 0, 0]);
  shade.castShadow = false;
  return createGroup(
    position,
    createCylinder([0.005, 0.005, 0.8], emissiveMaterial(0x090c14), [0, 0.48, 0]),
    shade,
    createCylinder([0.185, 0.185, 0.004], emissiveMaterial(0xffe3b8), [0, -0.086, 0]),
    createGlow(LAMPLIGHT, 1.3, 0.4, [0, -0.14, 0.22]),
  );
}

export function createWhiteboard(position: Vec3): Object3D {
  const colors = [0xe9c55a, 0x7fb5e8, 0xe9c55a, 0x8fd0a4];
  const notes = mapRange(9, (index) => {
    const notePosition: Vec3 = [
      -0.62 + (index % 3) * 0.55 + (index % 2) * 0.12,
      0.22 - (index % 4) * 0.17,
      0.02,
    ];
    return withRotation(
      createBox([0.11, 0.11, 0.004], matteMaterial(colors[index % 4] ?? 0), notePosition),
      0,
      0,
      (index % 3) * 0.07,
    );
  });
  const dividers = mapRange(2, (index) =>
    createBox([0.008, 0.85, 0.004], matteMaterial(PLASTIC), [index * 0.56 - 0.28, 0, 0.02]),
  );
  return createGroup(
    position,
    createRoundedBox([1.8, 1.05, 0.03], 0.01, matteMaterial(0xc4ccd8), [0, 0, 0]),
    ...notes,
    ...dividers,
  );
}
