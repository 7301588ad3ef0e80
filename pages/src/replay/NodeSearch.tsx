import type { Scene } from "./scene.ts";

export function NodeSearch({ scene, onFound }: { scene: Scene; onFound(id: string): void }) {
  function onKeyDown({ key, currentTarget: input }: KeyboardEvent & { currentTarget: HTMLInputElement }) {
    input.setCustomValidity("");
    const query = input.value.trim().toLowerCase();
    if (key !== "Enter" || !query) return;
    const findNode = (test: (text: string) => boolean) =>
      scene.network.nodes.find(({ id, name }) => [id, name ?? id].some((text) => test(text.toLowerCase())));
    const found = findNode((text) => text === query) ?? findNode((text) => text.includes(query));
    if (found) return onFound(found.id);
    input.setCustomValidity("No node has that in its name or id.");
    input.reportValidity();
  }
  return (
    <input
      type="search"
      class="replay-search"
      aria-label="Find a node"
      placeholder="Find a node"
      onKeyDown={onKeyDown}
    />
  );
}
