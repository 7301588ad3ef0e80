import type { ComponentChildren } from "preact";
import { UNREACHABLE } from "../client/errors.ts";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import type { Polled } from "./polling.ts";

interface Props<Item> extends Polled<Item[]> {
  empty: ComponentChildren;
  children(item: Item): ComponentChildren;
}

/** A polled list with its loading, empty and error states. `OperatorPage` reports an unreachable server. */
export function PolledList<Item>({ value: items, error, empty, children: renderItem }: Props<Item>) {
  if (!items) return error ? <ErrorMessage error={error} /> : <Loading />;
  return (
    <>
      {error?.code !== UNREACHABLE.code && <ErrorMessage error={error} />}
      {items.length ? <ul class="operator-list">{items.map(renderItem)}</ul> : empty}
    </>
  );
}
