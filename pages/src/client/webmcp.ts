import { signal } from "@preact/signals";
import type { Tool } from "../generated/engine.ts";
import { toErrorDetails } from "./errors.ts";
import { requestJson } from "./http.ts";

interface ModelContext {
  registerTool(tool: Tool & { execute: Execute }): Promise<void>;
}
type Execute = (input: unknown, context?: { signal?: AbortSignal }) => Promise<unknown>;

/** How the tools are exposed to a browser agent. Null until registration has finished. */
export const webMcpStatus = signal<{ via: "native" | "polyfill"; tools: number } | "unavailable" | null>(
  null,
);

const getModelContext = () =>
  (document as { modelContext?: ModelContext }).modelContext ??
  (navigator as { modelContext?: ModelContext }).modelContext;

/** Registers once per page load: the server rejects any call that the room's state does not allow. */
export async function registerTools(
  roomId: string,
  token: string,
  stateVersion: () => number,
): Promise<void> {
  const base = `/api/rooms/${roomId}/tools`;
  try {
    const via = getModelContext() ? "native" : "polyfill";
    if (via === "polyfill") (await import("@mcp-b/webmcp-polyfill")).initializeWebMCPPolyfill();
    const context = getModelContext();
    if (!context) throw new Error("WebMCP needs a secure context");
    const { tools } = await requestJson<{ tools: Tool[] }>(base, { token });
    for (const tool of tools) {
      // The browser discards a thrown error's message, so errors are returned as values.
      const execute: Execute = (input, caller) =>
        requestJson(`${base}/${tool.name}`, { token, body: input ?? {}, signal: caller?.signal }).catch(
          (error) => {
            const { code, message, recovery } = toErrorDetails(error);
            return { ok: false, stateVersion: stateVersion(), error: { code, message, recovery } };
          },
        );
      await context.registerTool({ ...tool, execute });
    }
    webMcpStatus.value = { via, tools: tools.length };
  } catch {
    webMcpStatus.value = "unavailable";
  }
}
