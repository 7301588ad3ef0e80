// Positions a network's nodes: a ranked layout for small graphs, and a cluster layout for any size.
import dagre from "@dagrejs/dagre";
import { hierarchy, pack } from "d3-hierarchy";
import type { Network } from "../generated/replay.ts";
import { getEdgeKey, type Hop } from "./timeline.ts";

export interface Point {
  x: number;
  y: number;
}

type Flow = "across" | "down" | "clusters";

export interface Layout {
  flow: Flow;
  points: Map<string, Point>;
  /** One line for each pair of linked nodes. */
  lines: Point[][];
  /** The polyline for an attacker's hop. */
  route(hop: Hop): Point[];
}

/** The space for one node and its name. */
export const CELL = { width: 108, height: 76 };
/** Above this size the ranked layout is slow to compute and hard to read. */
const RANKED_LIMIT = { nodes: 60, edges: 120 };
/** Nodes of one rank are two lanes apart. Snapping to lanes straightens edges that are nearly level. */
const LANE = 58;
const CURVE_STEPS = 24;

type Link = [source: string, target: string];

/** The candidate layouts. The map selects one according to its size. */
export function computeLayouts(network: Network, hops: Hop[]): Layout[] {
  const ids = network.nodes.map(({ id }) => id);
  const known = new Set(ids);
  const dedupeLinks = (links: Link[]) => {
    const drawable = links.filter(([a, b]) => a !== b && known.has(a) && known.has(b));
    return new Map(
      drawable
        .reverse()
        .map((link) => [getEdgeKey(...link), link] as const)
        .reverse(),
    );
  };
  const edges = dedupeLinks(network.edges.map(({ source, target }) => [source, target]));
  const attack = dedupeLinks(hops.map(({ from, to }) => [from, to]));
  const clusters = computeClusterLayout(ids, [...edges.values()]);
  if (ids.length > RANKED_LIMIT.nodes || new Map([...edges, ...attack]).size > RANKED_LIMIT.edges)
    return [clusters];
  return [
    computeRankedLayout(ids, edges, attack, "across"),
    computeRankedLayout(ids, edges, attack, "down"),
    clusters,
  ];
}

export function getBounds(points: Iterable<Point>) {
  const all = [...points];
  if (all.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  const [xs, ys] = [all.map(({ x }) => x), all.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

function computeRankedLayout(
  ids: string[],
  edges: Map<string, Link>,
  attack: Map<string, Link>,
  flow: Flow,
): Layout {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph(
    flow === "across"
      ? { rankdir: "LR", ranksep: 76, nodesep: 2 * LANE - CELL.height, edgesep: 8 }
      : { rankdir: "TB", ranksep: 88, nodesep: 2 * LANE - CELL.width, edgesep: 8 },
  );
  // dagre stores nodes in a plain object, where an id such as "__proto__" is unsafe.
  const key = (id: string) => `n${ids.indexOf(id)}`;
  for (const id of ids) graph.setNode(key(id), { ...CELL });
  // Attack edges have a higher weight, so that the attack path is as straight as possible.
  const links = new Map([...edges, ...attack]);
  for (const [pair, [from, to]] of links)
    graph.setEdge(key(from), key(to), { weight: attack.has(pair) ? 8 : 1 });
  dagre.layout(graph);

  const first = flow === "across" ? CELL.height / 2 : CELL.width / 2;
  const snapToLane = (position: number) => Math.round((position - first) / LANE) * LANE;
  const snap = ({ x = 0, y = 0 }): Point =>
    flow === "across" ? { x, y: snapToLane(y) } : { x: snapToLane(x), y };
  const getPosition = (id: string) => snap(graph.node(key(id)));
  const createLine = ([from, to]: Link): Point[] => {
    const bends: Point[] = graph.edge(key(from), key(to)).points.slice(1, -1).map(snap);
    // Every second bend lies between two ranks, where the curve needs no control point.
    return createCurve(
      [getPosition(from), ...bends.filter((_, index) => index % 2 === 1), getPosition(to)],
      flow,
    );
  };
  const lines = new Map([...links].map(([pair, link]) => [pair, createLine(link)]));
  return {
    flow,
    points: new Map(ids.map((id) => [id, getPosition(id)])),
    lines: [...edges.keys()].map((pair) => lines.get(pair) ?? []),
    route({ from, to }) {
      const pair = getEdgeKey(from, to);
      const points = lines.get(pair) ?? [];
      return links.get(pair)?.[0] === from ? points : points.toReversed();
    },
  };
}

/** S-curves through `stops`, tangent to the `flow` direction at each stop. */
function createCurve(stops: Point[], flow: Flow): Point[] {
  return stops.flatMap((to, index) => {
    const from = stops[index - 1];
    if (!from) return [];
    return sampleCurve((t) => {
      const along = 1.5 * t * (1 - t) + t ** 3;
      const aside = t * t * (3 - 2 * t);
      const [x, y] = flow === "across" ? [along, aside] : [aside, along];
      return { x: from.x + (to.x - from.x) * x, y: from.y + (to.y - from.y) * y };
    });
  });
}

interface TreeNode {
  id?: string;
  children?: TreeNode[];
}

/** Circle packing by group, so that each hub is surrounded by its neighbours. */
function computeClusterLayout(ids: string[], edges: Link[]): Layout {
  const packed = pack<TreeNode>()
    .radius(() => CELL.width / 2)
    .padding((group) => (group.height > 1 ? CELL.width / 2 : 0))(hierarchy(groupByHub(ids, edges)));
  const points = new Map<string, Point>();
  for (const { data, x, y } of packed.leaves()) if (data.id !== undefined) points.set(data.id, { x, y });
  const getEndpoints = (link: Link) => link.flatMap((id) => points.get(id) ?? []);
  return {
    flow: "clusters",
    points,
    lines: edges.map(getEndpoints),
    route({ from, to }) {
      const [a, b] = getEndpoints([from, to]);
      if (!a || !b) return [];
      const [dx, dy] = [b.x - a.x, b.y - a.y];
      // A slight curve distinguishes the attack path from the straight edges beneath it.
      return sampleCurve((t) => ({
        x: a.x + dx * t + dy * 0.4 * t * (1 - t),
        y: a.y + dy * t - dx * 0.4 * t * (1 - t),
      }));
    },
  };
}

function groupByHub(ids: string[], edges: Link[]): TreeNode {
  const neighbours = new Map<string, string[]>(ids.map((id) => [id, []]));
  for (const [a, b] of edges) {
    neighbours.get(a)?.push(b);
    neighbours.get(b)?.push(a);
  }
  const degree = (id: string) => neighbours.get(id)?.length ?? 0;
  const byDegree = ids.toSorted((a, b) => degree(b) - degree(a));
  // Each node joins its best-connected neighbour, unless it is the better connected of the two.
  const groups = new Map<string | undefined, TreeNode[]>();
  const isolated: TreeNode[] = [];
  for (const id of byDegree) {
    const hubs = (neighbours.get(id) ?? []).filter(
      (other) => groups.has(other) && degree(other) >= 2 * degree(id),
    );
    const hubGroup = groups.get(hubs.toSorted((a, b) => degree(b) - degree(a))[0]);
    if (hubGroup) hubGroup.push({ id });
    else if (degree(id) === 0) isolated.push({ id });
    else groups.set(id, [{ id }]);
  }
  // Groups are packed in breadth-first order, which keeps linked groups close together.
  const visited = new Set<string>();
  for (const root of byDegree) {
    if (visited.has(root)) continue;
    const queue = [root];
    visited.add(root);
    for (const id of queue) {
      const unvisited = (neighbours.get(id) ?? []).filter((other) => !visited.has(other));
      for (const other of unvisited) visited.add(other);
      queue.push(...unvisited);
    }
  }
  const members = [...[...visited].map((id) => groups.get(id) ?? []), isolated];
  return { children: members.filter((group) => group.length > 0).map((children) => ({ children })) };
}

function sampleCurve(curve: (t: number) => Point): Point[] {
  return Array.from({ length: CURVE_STEPS + 1 }, (_, step) => curve(step / CURVE_STEPS));
}

export function toPathData(line: Point[]): string {
  return line.map(({ x, y }, index) => `${index === 0 ? "M" : "L"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}
