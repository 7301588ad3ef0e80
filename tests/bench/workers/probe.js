// Wraps an unmodified built Worker and counts its billable operations. It is never deployed.

const counts = {
  workerRequests: 0,
  objectsCreated: 0,
  objectRequests: 0,
  alarms: 0,
  socketMessages: 0,
  rowsWritten: 0,
};
const databaseBytes = new Map();
/** While set, no object is garbage-collected, so evictions free no wasm memory. */
let retainedObjects;

function countWrites({ storage }) {
  const exec = storage.sql.exec.bind(storage.sql);
  storage.sql.exec = (...query) => {
    const cursor = exec(...query);
    counts.rowsWritten += cursor.rowsWritten;
    return cursor;
  };
  // Cloudflare bills each of these as a row.
  const setAlarm = storage.setAlarm.bind(storage);
  storage.setAlarm = (...time) => {
    counts.rowsWritten++;
    return setAlarm(...time);
  };
}

export const wrapDurableObject = (Product) =>
  class extends Product {
    #state;

    constructor(state, env) {
      countWrites(state);
      super(state, env);
      this.#state = state;
      counts.objectsCreated++;
      retainedObjects?.push(this);
    }

    async fetch(request) {
      counts.objectRequests++;
      const response = await super.fetch(request);
      databaseBytes.set(this.#state.id.toString(), this.#state.storage.sql.databaseSize);
      return response;
    }

    alarm(info) {
      counts.alarms++;
      return super.alarm(info);
    }

    webSocketMessage(socket, message) {
      counts.socketMessages++;
      return super.webSocketMessage(socket, message);
    }
  };

export const wrapWorker = (product, memory) => ({
  fetch(request, env, context) {
    const { pathname } = new URL(request.url);
    if (!pathname.startsWith("/probe/")) {
      counts.workerRequests++;
      return product.fetch(request, env, context);
    }
    if (pathname === "/probe/target") return env.TARGET.fetch("https://target/probe/counts");
    if (pathname === "/probe/hold") retainedObjects = [];
    if (pathname === "/probe/release") retainedObjects = undefined;
    const storedBytes = [...databaseBytes.values()].reduce((sum, bytes) => sum + bytes, 0);
    return Response.json({ ...counts, storedBytes, wasmBytes: memory.buffer.byteLength });
  },
});
