// The floor, or baseline: a minimal Durable Object that parses a command, inserts one row and broadcasts it.

export class Floor {
  constructor(state) {
    this.state = state;
    state.storage.sql.exec("CREATE TABLE IF NOT EXISTS log (seq INTEGER PRIMARY KEY, entry TEXT NOT NULL)");
  }

  fetch() {
    const [client, server] = Object.values(new WebSocketPair());
    this.state.acceptWebSocket(server);
    return new Response(null, { status: 101, webSocket: client });
  }

  webSocketMessage(_socket, message) {
    const entry = JSON.stringify({ ok: true, at: Date.now(), command: JSON.parse(message) });
    this.state.storage.sql.exec("INSERT INTO log (entry) VALUES (?)", entry);
    for (const socket of this.state.getWebSockets()) socket.send(entry);
  }

  webSocketClose() {}
}

export default {
  // Only one Worker gets wrangler's port. The product takes the extra hop, so the ratio errs against it.
  fetch(request, env) {
    const { pathname } = new URL(request.url);
    return (pathname.startsWith("/floor/") ? env.FLOOR.getByName(pathname) : env.PRODUCT).fetch(request);
  },
};
