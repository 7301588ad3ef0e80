import { useEffect, useState } from "preact/hooks";
import { type ErrorDetails, toErrorDetails } from "../client/errors.ts";

interface AsyncTask {
  busy: boolean;
  /** The error of the latest run. Render it with `ErrorMessage`. */
  error: ErrorDetails | null;
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAsyncTask(): AsyncTask {
  const [state, setState] = useState<Omit<AsyncTask, "run">>({ busy: false, error: null });
  const run = async (work: () => Promise<unknown>) => {
    setState({ busy: true, error: null });
    setState({ busy: false, error: await work().then(() => null, toErrorDetails) });
  };
  return { ...state, run };
}

/** Reloads when `dependencies` change, and keeps the previous value meanwhile. */
export function useAsyncValue<T>(
  load: () => Promise<T>,
  dependencies: unknown[],
): { value?: T; error?: ErrorDetails } {
  const [state, setState] = useState<{ value?: T; error?: ErrorDetails }>({});
  useEffect(() => {
    let current = true;
    load().then(
      (value) => current && setState({ value }),
      (error) => current && setState({ error: toErrorDetails(error) }),
    );
    return () => {
      current = false;
    };
  }, dependencies);
  return state;
}
