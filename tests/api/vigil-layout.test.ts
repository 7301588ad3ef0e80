// The viewer's layout and timeline are pure, so seeded chains check them without a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildScene } from "../../pages/src/replay/scene.ts";
import { createSeededRandom } from "../support/networks.ts";

test("on any network, nodes do not overlap and every hop joins its two nodes", () => {
  const random = createSeededRandom(5);
  for (let run = 0; run < 80; run++) {
    const nodeCount = 1 + random(run % 10 === 0 ? 300 : 14);
    const randomNodeId = () => `n${random(nodeCount)}`;
    const randomTimestamp = () => `2026-04-28T11:0${random(10)}:00Z`;
    const randomList = <T>(maxLength: number, createItem: () => T) =>
      Array.from({ length: random(maxLength + 1) }, createItem);
    const nodes = Array.from({ length: nodeCount }, (_, index) => ({ id: `n${index}` }));
    const edges = randomList(2 * nodeCount, () => ({ source: randomNodeId(), target: randomNodeId() }));
    const steps = randomList(8, () => ({
      node_id: randomNodeId(),
      timestamp: randomTimestamp(),
      dwell_ms: random(3000),
    }));
    const countermoves = randomList(3, () => ({ label: "Blocked", timestamp: randomTimestamp() }));
    const { steps: timedSteps, layouts } = buildScene(
      { network: { label: "", nodes, edges }, steps, countermoves },
      true,
    );

    assert.equal(timedSteps.length, steps.length + countermoves.length);
    assert.deepEqual(
      timedSteps.flatMap(({ nodeId }) => nodeId ?? []),
      steps.map(({ node_id }) => node_id),
    );
    for (const { start, arrival, end } of timedSteps) assert.ok(start < arrival && arrival < end);

    for (const { points, route } of layouts) {
      const placed = [...points.values()];
      assert.equal(placed.length, nodeCount);
      for (const [index, a] of placed.entries())
        assert.ok(
          placed.slice(0, index).every((b) => Math.hypot(a.x - b.x, a.y - b.y) > 100),
          `run ${run}`,
        );
      for (const hop of timedSteps.flatMap(({ hop }) => hop ?? [])) {
        const line = route(hop);
        for (const [end, id] of [
          [line[0], hop.from],
          [line.at(-1), hop.to],
        ] as const) {
          const node = points.get(id);
          assert.ok(end && node && Math.hypot(end.x - node.x, end.y - node.y) < 0.01, `run ${run}`);
        }
      }
    }
  }
});
