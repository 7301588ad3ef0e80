// The official MCP clients, in the three ways that they open a connection.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

export interface McpClient {
  listTools(): Promise<{ tools: { name: string }[] }>;
  callTool(call: { name: string; arguments?: Record<string, unknown> }): Promise<Record<string, unknown>>;
  close(): Promise<void>;
}

type Connect = (url: string, token: string) => Promise<McpClient>;

const clientInfo = { name: "countersign-tests", version: "1.0.0" };

function getTransportArgs(url: string, token: string) {
  return [new URL("/mcp", url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }] as const;
}

function createV2Connector(options?: ConstructorParameters<typeof Client>[1]): Connect {
  return async (url, token) => {
    const client = new Client(clientInfo, options);
    await client.connect(new StreamableHTTPClientTransport(...getTransportArgs(url, token)));
    return client;
  };
}

export const mcpClients: Record<string, Connect> = {
  "sdk 1.x": async (url, token) => {
    const client = new ClientV1(clientInfo);
    await client.connect(new TransportV1(...getTransportArgs(url, token)));
    return client;
  },
  "client 2.x": createV2Connector(),
  "client 2.x pinned to 2026-07-28": createV2Connector({
    versionNegotiation: { mode: { pin: "2026-07-28" } },
  }),
};
