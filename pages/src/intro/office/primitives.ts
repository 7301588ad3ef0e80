// Geometry and material primitives for the office. Lengths are in metres.
import {
  AdditiveBlending,
  BoxGeometry,
  type BufferGeometry,
  CanvasTexture,
  CylinderGeometry,
  Group,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  PlaneGeometry,
  SphereGeometry,
  Sprite,
  SpriteMaterial,
  SRGBColorSpace,
} from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";

export type Vec3 = [number, number, number];

/** Affected by lights. Dithering prevents banding in dark gradients. */
export const matteMaterial = (color: number) => new MeshLambertMaterial({ color, dithering: true });

/** Unaffected by lights. */
export const emissiveMaterial = (color: number) => new MeshBasicMaterial({ color, toneMapped: false });

export function createMesh(geometry: BufferGeometry, material: Material, position: Vec3): Mesh {
  const mesh = new Mesh(geometry, material);
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = material instanceof MeshLambertMaterial;
  return mesh;
}

export const createBox = (size: Vec3, material: Material, position: Vec3) =>
  createMesh(new BoxGeometry(...size), material, position);

export const createRoundedBox = (size: Vec3, radius: number, material: Material, position: Vec3) =>
  createMesh(new RoundedBoxGeometry(...size, 3, radius), material, position);

export const createCylinder = ([top, bottom, height]: Vec3, material: Material, position: Vec3) =>
  createMesh(new CylinderGeometry(top, bottom, height, 20), material, position);

export const createSphere = (radius: number, material: Material, position: Vec3) =>
  createMesh(new SphereGeometry(radius, 20, 14), material, position);

export function createGroup(position: Vec3, ...children: Object3D[]): Group {
  const group = new Group().add(...children);
  group.position.set(...position);
  return group;
}

export function withRotation<T extends Object3D>(object: T, ...angles: Vec3): T {
  object.rotation.set(...angles);
  return object;
}

export function withScale<T extends Object3D>(object: T, ...factors: Vec3): T {
  object.scale.set(...factors);
  return object;
}

export const mapRange = <T>(count: number, create: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => create(index));

const TEXTURE_SIZE = 128;

function createCanvasTexture(draw: (context: CanvasRenderingContext2D) => void, width = TEXTURE_SIZE) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height: TEXTURE_SIZE });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (context) draw(context);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

function createGradientTexture(
  createGradient: (context: CanvasRenderingContext2D) => CanvasGradient,
  stops: string[],
) {
  return createCanvasTexture((context) => {
    const gradient = createGradient(context);
    for (const [index, color] of stops.entries()) gradient.addColorStop(index / (stops.length - 1), color);
    context.fillStyle = gradient;
    context.fillRect(0, 0, TEXTURE_SIZE, TEXTURE_SIZE);
  });
}

/** Emissive text on a plane with a 3:1 aspect ratio. */
export function createClockDigits(text: string, height: number, position: Vec3): Mesh {
  const map = createCanvasTexture((context) => {
    Object.assign(context, { font: "600 116px monospace", textAlign: "center", fillStyle: "#dfe9ff" });
    context.fillText(text, TEXTURE_SIZE * 1.5, TEXTURE_SIZE * 0.82);
  }, TEXTURE_SIZE * 3);
  const material = new MeshBasicMaterial({ map, transparent: true, toneMapped: false });
  return createMesh(new PlaneGeometry(height * 3, height), material, position);
}

/** `colors` run from top to bottom. */
export function createGradientPlane(width: number, height: number, colors: string[], position: Vec3): Mesh {
  const map = createGradientTexture((context) => context.createLinearGradient(0, 0, 0, TEXTURE_SIZE), colors);
  const material = new MeshBasicMaterial({ map, toneMapped: false, dithering: true });
  return createMesh(new PlaneGeometry(width, height), material, position);
}

/** An additive sprite, which is much cheaper than a bloom pass. */
export function createGlow(color: number, size: number, opacity: number, position: Vec3): Sprite {
  const half = TEXTURE_SIZE / 2;
  const map = createGradientTexture(
    (context) => context.createRadialGradient(half, half, 0, half, half, half),
    ["#ffffffff", "#ffffff70", "#ffffff2c", "#ffffff0c", "#ffffff00"],
  );
  const options = { map, color, opacity, blending: AdditiveBlending, depthWrite: false, toneMapped: false };
  const sprite = new Sprite(new SpriteMaterial(options));
  sprite.position.set(...position);
  return withScale(sprite, size, size, 1);
}
