// The skyline outside the windows.
import { Color, InstancedMesh, MathUtils, Matrix4, type Object3D, PlaneGeometry } from "three";
import {
  createBox,
  createGlow,
  createGradientPlane,
  createSphere,
  emissiveMaterial,
  mapRange,
} from "./primitives.ts";

export type Light = "day" | "night";

const GROUND = -8;
/** From far to near. */
const BUILDING_ROWS = [
  { z: -52, maxHeight: 10, litFraction: 0.1 },
  { z: -40, maxHeight: 6.5, litFraction: 0.16 },
  { z: -30, maxHeight: 3.6, litFraction: 0.2 },
];
const PALETTES = {
  night: {
    sky: ["#070c22", "#101c48", "#28397a", "#5a4f8c", "#3a3566"],
    rows: [0x1d2a52, 0x131c3b, 0x0a1026],
    panes: [0xffd08a, 0xffd08a, 0xffb866, 0xa9ccff, 0x4a5f94],
    sunOrMoon: 0xeef2ff,
    haze: 0x8fa8ff,
  },
  day: {
    sky: ["#3c7fd6", "#69a6ea", "#a5cdf4", "#e3edf5", "#e9e4d8"],
    rows: [0x9db6d3, 0x7b95b8, 0x587095],
    panes: [0xdcecff, 0xb5d2f5],
    sunOrMoon: 0xfffdf2,
    haze: 0xffe9b8,
  },
};

export function createCity(light: Light): Object3D[] {
  const palette = PALETTES[light];
  MathUtils.seededRandom(317);
  const random = () => MathUtils.seededRandom();
  const panes: Matrix4[] = [];
  const towers = BUILDING_ROWS.flatMap(({ z, maxHeight, litFraction }, rowIndex) =>
    mapRange(22, (index) => {
      const width = 1.8 + random() * 1.6;
      const [x, top] = [-56 + index * 3.3 + random(), maxHeight * (0.3 + random() * 0.7)];
      for (let y = top - 0.45; y > -3; y -= 0.42) {
        for (let offsetX = 0.3 - width / 2; offsetX < width / 2 - 0.2; offsetX += 0.34) {
          if (random() < litFraction) panes.push(new Matrix4().makeTranslation(x + offsetX, y, z + 0.55));
        }
      }
      return createBox([width, top - GROUND, 1], emissiveMaterial(palette.rows[rowIndex] ?? 0), [
        x,
        (top + GROUND) / 2,
        z,
      ]);
    }),
  );
  const windows = new InstancedMesh(new PlaneGeometry(0.17, 0.2), emissiveMaterial(0xffffff), panes.length);
  for (const [index, pane] of panes.entries()) {
    windows.setMatrixAt(index, pane);
    const color = new Color(palette.panes[index % palette.panes.length]);
    windows.setColorAt(index, color.multiplyScalar(0.25 + random() * 0.6));
  }
  return [
    createGradientPlane(170, 26, palette.sky, [-15, 7, -60]),
    createSphere(0.85, emissiveMaterial(palette.sunOrMoon), [-19, 10.4, -57]),
    createGlow(palette.haze, 13, 0.55, [-18.35, 10.1, -55]),
    ...towers,
    windows,
  ];
}
