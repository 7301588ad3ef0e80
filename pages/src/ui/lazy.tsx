import type { ComponentChildren, FunctionComponent } from "preact";
import type { ErrorDetails } from "../client/errors.ts";
import { useAsyncValue } from "./async-hooks.ts";
import { ErrorMessage, Loading } from "./States.tsx";

/** Replaces the browser's message, which only names a hashed file. */
const NOT_LOADED: ErrorDetails = {
  code: "not_loaded",
  message: "Part of this page could not be loaded.",
  recovery: "Check your connection, then reload the page.",
};

/** A component whose code is fetched on first render. Dialogs pass `null` as `placeholder`. */
export function lazyComponent<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  placeholder: ComponentChildren = <Loading />,
): FunctionComponent<Props> {
  let Loaded: FunctionComponent<Props> | undefined;
  return (props) => {
    const { error } = useAsyncValue(async () => {
      Loaded ??= await load();
    }, []);
    if (Loaded) return <Loaded {...props} />;
    return error ? <ErrorMessage error={NOT_LOADED} /> : placeholder;
  };
}
