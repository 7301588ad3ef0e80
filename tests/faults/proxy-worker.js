// A proxy between the room and target Workers. It asks fault-proxy.ts which fault to inject into each
// request.
export default {
  async fetch(request, env) {
    const { method, url, headers } = request;
    const body = await request.text();
    const requestFault = async (status) => {
      const report = JSON.stringify({ method, path: new URL(url).pathname, body, status });
      return (await fetch(env.CONTROLLER_URL, { method: "POST", body: report })).text();
    };

    const requestPhaseFault = await requestFault();
    if (requestPhaseFault === "failing") return new Response("Bad gateway", { status: 502 });
    if (requestPhaseFault === "limited")
      return new Response("{}", { status: 429, headers: { "retry-after": "1" } });
    const response = await env.TARGET.fetch(url, { method, headers, body: body || undefined });
    const text = await response.text();

    const responsePhaseFault = await requestFault(response.status);
    if (responsePhaseFault === "disconnected") throw new Error("The fault proxy closed the connection.");
    return new Response(
      (responsePhaseFault === "truncated" ? text.slice(0, text.length / 2) : text) || null,
      response,
    );
  },
};
