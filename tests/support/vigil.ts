// Calls a deployment as Vigil's client does: a login, then bare `tools/call` requests with no handshake.
import assert from "node:assert/strict";

const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };

export interface ToolResult {
  content: { text: string }[];
  // biome-ignore lint/suspicious/noExplicitAny: the tests check its shape
  structuredContent?: any;
  isError: boolean;
}

/** The replay in Vigil's own example request. */
export const exampleReplay = {
  networkId: "net-123",
  steps: [
    { node_id: "asset-001", timestamp: "2026-04-28T11:00:00Z", label: "Initial Access" },
    {
      node_id: "asset-042",
      timestamp: "2026-04-28T11:05:00Z",
      technique: "T1021.002",
      label: "Lateral movement → file-server",
    },
    {
      node_id: "asset-077",
      timestamp: "2026-04-28T11:12:00Z",
      technique: "T1003.001",
      label: "Target: domain-controller",
    },
  ],
  loop: false,
  auto_play: true,
};

export type VigilClient = Awaited<ReturnType<typeof createVigilClient>>;

/** Creates a viewer account and signs in to it. `adminSecret` bypasses the account quota. */
export async function createVigilClient({ url, adminSecret }: { url: string; adminSecret?: string }) {
  function sendRequest(method: string, path: string, token?: string, body?: unknown): Promise<Response> {
    return fetch(url + path, {
      method,
      headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
      body: typeof body === "string" ? body : JSON.stringify(body),
      redirect: "manual",
    });
  }

  const created = await sendRequest("POST", "/api/viewers", adminSecret);
  assert.equal(created.status, 201);
  const credentials: { username: string; password: string } = await created.json();
  const token: string = (await (await sendRequest("POST", "/mcp-login", undefined, credentials)).json())
    .jsonwebtoken;

  function postToolCall(name: string, input: object): Promise<Response> {
    const params = { name, arguments: input };
    return sendRequest("POST", "/mcp", token, {
      jsonrpc: "2.0",
      id: 1730000000000,
      method: "tools/call",
      params,
    });
  }

  async function callTool(name: string, input: object = {}): Promise<ToolResult> {
    const text = await (await postToolCall(name, input)).text();
    return JSON.parse(/^data: (.*)$/m.exec(text)?.[1] ?? text).result;
  }

  return {
    credentials,
    token,
    sendRequest,
    postToolCall,
    callTool,
    putNetwork: (id: string, network: unknown) => sendRequest("PUT", `/api/networks/${id}`, token, network),
    createFrameUrl: async () =>
      `${url}/login?token=${(await callTool("ui-login-token")).structuredContent.token}`,
  };
}
