import { useEffect, useRef, useState } from "preact/hooks";
import type { ErrorDetails } from "../client/errors.ts";
import { useAsyncValue } from "../ui/async-hooks.ts";
import { refreshCount } from "./session.ts";

export const POLL_INTERVAL_MS = 3_000;

export interface Polled<T> {
  value?: T;
  error?: ErrorDetails;
}

/**
 * Reloads after each operator action, when `key` changes, and every `intervalMs` while the page is visible. A
 * failed poll keeps the last value for the same `key`.
 */
export function usePolling<T>(load: () => Promise<T>, intervalMs: number, key = ""): Polled<T> {
  const [tickCount, setTickCount] = useState(0);
  useEffect(() => {
    const timer = setInterval(
      () => document.hidden || setTickCount((tickCount) => tickCount + 1),
      intervalMs,
    );
    return () => clearInterval(timer);
  }, [intervalMs]);
  const { value: latest, error } = useAsyncValue(
    async () => ({ key, value: await load() }),
    [key, tickCount, refreshCount.value],
  );
  const lastLoaded = useRef(latest);
  if (latest || lastLoaded.current?.key !== key) lastLoaded.current = latest;
  return { value: lastLoaded.current?.value, error };
}
