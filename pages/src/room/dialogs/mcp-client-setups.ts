/** Configuration snippets for each supported MCP client. */
export function getClientSetups(
  origin: string,
  token: string,
  firstTool: string,
): Record<string, { instruction: string; text: string }> {
  const [url, bearer] = [`${origin}/mcp`, `Bearer ${token}`];
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: firstTool, arguments: {} } };
  return {
    "Claude Code": {
      instruction: "Run in a terminal",
      // `claude mcp add` rejects a name that exists, as it does after an earlier room.
      text: [
        "claude mcp remove --scope local countersign 2>/dev/null",
        `claude mcp add --transport http countersign ${url} --header "Authorization: ${bearer}"`,
      ].join("\n"),
    },
    Codex: {
      instruction: "Run in the terminal where you start Codex",
      // `codex mcp add` replaces an existing entry, but takes a token only from the environment.
      text: [
        `export COUNTERSIGN_TOKEN=${token}`,
        `codex mcp add countersign --url ${url} --bearer-token-env-var COUNTERSIGN_TOKEN`,
      ].join("\n"),
    },
    Cursor: {
      instruction: "Add to ~/.cursor/mcp.json, replacing any earlier countersign entry",
      text: JSON.stringify(
        { mcpServers: { countersign: { url, headers: { Authorization: bearer } } } },
        null,
        2,
      ),
    },
    curl: {
      instruction: "Run in a terminal",
      text: [
        `curl ${url}`,
        `-H 'Authorization: ${bearer}'`,
        "-H 'Content-Type: application/json'",
        `-d '${JSON.stringify(call)}'`,
      ].join(" \\\n  "),
    },
  };
}
