// Walls, windows, the door and the lights. The camera is near the origin, facing -z.
import { HemisphereLight, type Object3D, PointLight, SpotLight } from "three";
import { createCity, type Light } from "./city.ts";
import {
  createIdleWorkstation,
  createPendantLamp,
  createPlant,
  createRack,
  createWhiteboard,
  LAMPLIGHT,
  PLASTIC,
} from "./furniture.ts";
import {
  createBox,
  createClockDigits,
  createGlow,
  createGradientPlane,
  createGroup,
  createRoundedBox,
  createSphere,
  emissiveMaterial,
  mapRange,
  matteMaterial,
  type Vec3,
  withRotation,
} from "./primitives.ts";

const [LEFT, RIGHT, FAR, NEAR, CEILING] = [-4.4, 4.2, -5.6, 2.4, 3];
const WINDOW = { right: 0.7, sill: 0.85, head: 2.72 };
export const DOOR = { x: 3, z: FAR, width: 1, height: 2.15 };
const WALL_CLOCK: Vec3 = [1.58, 2.02, FAR + 0.13];

/** A box between two opposite corners. */
function createWall(color: number, [x0, y0, z0]: Vec3, [x1, y1, z1]: Vec3): Object3D {
  return createBox([x1 - x0, y1 - y0, z1 - z0], matteMaterial(color), [
    (x0 + x1) / 2,
    (y0 + y1) / 2,
    (z0 + z1) / 2,
  ]);
}

function createStructure(): Object3D[] {
  const [wallColor, back] = [0x56627e, FAR - 0.15];
  const [doorLeft, doorRight] = [DOOR.x - DOOR.width / 2, DOOR.x + DOOR.width / 2];
  const bay = (WINDOW.right - LEFT) / 4;
  return [
    createWall(0x343c52, [LEFT, -0.1, FAR - 1.6], [RIGHT, 0, NEAR]),
    createWall(0x39425a, [LEFT, CEILING, back], [RIGHT, CEILING + 0.1, NEAR]),
    createWall(wallColor, [LEFT - 0.1, 0, back], [LEFT, CEILING, NEAR]),
    createWall(wallColor, [RIGHT, 0, back], [RIGHT + 0.1, CEILING, NEAR]),
    createWall(wallColor, [LEFT, 0, NEAR], [RIGHT, CEILING, NEAR + 0.1]),
    createWall(wallColor, [LEFT, 0, back], [WINDOW.right, WINDOW.sill, FAR + 0.08]),
    createWall(wallColor, [LEFT, WINDOW.head, back], [WINDOW.right, CEILING, FAR]),
    createWall(0x2c2622, [WINDOW.right, 0, back], [doorLeft, CEILING, FAR]),
    createWall(wallColor, [doorLeft, DOOR.height, back], [doorRight, CEILING, FAR]),
    createWall(wallColor, [doorRight, 0, back], [RIGHT, CEILING, FAR]),
    ...mapRange(16, (slat) =>
      createBox([0.07, CEILING, 0.04], matteMaterial(0x9a7454), [
        WINDOW.right + 0.06 + slat * 0.112,
        1.5,
        FAR + 0.02,
      ]),
    ),
    ...mapRange(5, (post) =>
      createBox([0.06, CEILING, 0.12], matteMaterial(PLASTIC), [LEFT + post * bay, 1.5, FAR - 0.05]),
    ),
    // Two blinds, left at different heights.
    ...[9, 4].flatMap((slats, index) =>
      mapRange(slats, (slat) =>
        createBox([bay - 0.1, 0.03, 0.03], matteMaterial(0x77829c), [
          LEFT + bay * (index * 3 + 0.5),
          WINDOW.head - 0.03 - slat * 0.06,
          FAR,
        ]),
      ),
    ),
    ...mapRange(4, (beam) =>
      createBox([RIGHT - LEFT, 0.14, 0.12], matteMaterial(0x2b3246), [-0.1, 2.93, -4.6 + beam * 1.6]),
    ),
  ];
}

function createPointLight(color: number, intensity: number, distance: number, position: Vec3): PointLight {
  const light = new PointLight(color, intensity, distance, 1.6);
  light.position.set(...position);
  return light;
}

export function createInterior(timeOfDay: string, light: Light) {
  const door = createGroup(
    [DOOR.x + DOOR.width / 2, 0, FAR - 0.04],
    createBox([DOOR.width, DOOR.height, 0.05], matteMaterial(0x2f4a63), [
      -DOOR.width / 2,
      DOOR.height / 2,
      0,
    ]),
    createBox([0.16, 0.8, 0.06], emissiveMaterial(0xd9ad72), [-0.72, 1.5, 0]),
    createBox([0.14, 0.025, 0.12], matteMaterial(0xc9ced8), [-0.86, 1.02, 0]),
  );
  const corridor = createPointLight(LAMPLIGHT, 0, 7, [DOOR.x - 0.2, 1.9, FAR + 0.7]);
  const doorGlow = createGlow(LAMPLIGHT, 3.6, 0, [DOOR.x, 1.4, FAR + 1.1]);

  const bulb = emissiveMaterial(0xff4a3d);
  const beacon = createPointLight(0xff3326, 0, 8, [WALL_CLOCK[0], 2.5, FAR + 0.7]);
  const beaconGlow = createGlow(0xff3b2e, 1.7, 0, [WALL_CLOCK[0], 2.52, FAR + 0.5]);

  // The only shadow-casting light, above the user's workstation.
  const overhead = new SpotLight(0xffe2c2, 6.5, 6, 0.8, 0.9, 1.6);
  overhead.position.set(-0.55, 2.6, 0.35);
  overhead.target.position.set(-0.1, 0.74, -0.35);
  overhead.castShadow = true;
  overhead.shadow.mapSize.set(1024, 1024);
  overhead.shadow.normalBias = 0.012;
  overhead.shadow.radius = 3;

  const root = createGroup(
    [0, 0, 0],
    ...createStructure(),
    ...createCity(light),
    door,
    createGradientPlane(3.2, 3, ["#ffe9c4", "#f0bf7e", "#a8743f"], [DOOR.x + 0.5, 1.5, FAR - 1.5]),
    createRoundedBox([0.34, 0.12, 0.05], 0.015, emissiveMaterial(0x3fbf8a), [
      DOOR.x,
      DOOR.height + 0.2,
      FAR + 0.03,
    ]),
    createGlow(0x3fbf8a, 0.9, 0.25, [DOOR.x, DOOR.height + 0.2, FAR + 0.3]),
    createRoundedBox([0.96, 0.42, 0.08], 0.02, matteMaterial(0x0c0f16), [
      WALL_CLOCK[0],
      WALL_CLOCK[1],
      FAR + 0.08,
    ]),
    createClockDigits(timeOfDay, 0.27, WALL_CLOCK),
    createSphere(0.075, bulb, [WALL_CLOCK[0], 2.52, FAR + 0.1]),
    createIdleWorkstation([-2.75, 0, -3.6], 0.5),
    createIdleWorkstation([-1.05, 0, -3.6], -0.3),
    createIdleWorkstation([-3.1, 0, -0.9], 0.9),
    createPendantLamp([-1.9, 2.25, -3.3]),
    createPendantLamp([2.9, 2.3, -1.5]),
    ...mapRange(3, (index) =>
      withRotation(createRack([RIGHT - 0.42, 0, -4.1 + index * 0.66]), 0, -Math.PI / 2, 0),
    ),
    withRotation(createWhiteboard([RIGHT - 0.03, 1.6, -0.8]), 0, -Math.PI / 2, 0),
    withRotation(createWhiteboard([LEFT + 0.03, 1.6, -2.4]), 0, Math.PI / 2, 0),
    createPlant(1.35, [0.3, 0, FAR + 0.6]),
    createPlant(1.6, [LEFT + 0.5, 0, FAR + 0.6]),
    light === "day"
      ? new HemisphereLight(0xf2f4ff, 0xb8ad9f, 4.6)
      : new HemisphereLight(0x6f8cdc, 0x38426e, 1.7),
    createPointLight(LAMPLIGHT, 5, 6, [-1.9, 2.05, -3.3]),
    createPointLight(LAMPLIGHT, 5, 7, [2.9, 2.1, -1.5]),
    overhead,
    overhead.target,
    corridor,
    doorGlow,
    beacon,
    beaconGlow,
  );
  return {
    root,
    /** `amount` runs from 0 (closed) to 1 (open). */
    openDoor(amount: number) {
      door.rotation.y = -amount * 1.45;
      corridor.intensity = amount * 4;
      doorGlow.material.opacity = amount * 0.3;
    },
    setAlarm(on: boolean) {
      bulb.color.set(on ? 0xffc2b0 : 0x3a1c20);
      beacon.intensity = on ? 6 : 0;
      beaconGlow.material.opacity = on ? 0.9 : 0;
    },
  };
}
