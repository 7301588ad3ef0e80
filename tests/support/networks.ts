// Generated networks for the viewer's tests and benchmark.

/** Returns a generator of integers in [0, `upperBound`). */
export function createSeededRandom(seed: number): (upperBound: number) => number {
  let state = seed;
  return (upperBound) => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * upperBound);
  };
}

/** Segments of uneven size around switches, with cross-links. Deterministic. */
export function generateEnterpriseNetwork(nodeCount: number) {
  const random = createSeededRandom(1);
  const switchCount = Math.ceil(nodeCount / 50);
  const kinds = ["host", "host", "host", "server", "database"];
  const nodes = Array.from({ length: nodeCount }, (_, index) => {
    const kind = index < switchCount ? "service" : kinds[random(kinds.length)];
    return { id: `n${index}`, name: `${kind}-${index}`, kind };
  });
  const createEdge = (source: number, target: number) => ({ source: `n${source}`, target: `n${target}` });
  const uplinks = nodes
    .slice(1)
    .map((_, index) => createEdge(random(Math.min(index + 1, switchCount)), index + 1));
  const crossLinks = Array.from({ length: nodeCount / 4 }, () =>
    createEdge(random(nodeCount), random(nodeCount)),
  );
  return { label: "Enterprise", nodes, edges: [...uplinks, ...crossLinks] };
}
