// The front door, and the only public part of a deployment: the API goes to the room Worker, and the rest is files.

const roomPaths = /^\/(api\/|\.well-known\/|(mcp|mcp-login|login)$)/;

const contentPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "frame-src 'self'",
  "manifest-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
].join("; ");

const embeddableHeaders = {
  "content-security-policy": contentPolicy,
  "cross-origin-opener-policy": "same-origin",
  // WebMCP and passkeys are left at their default, which is this origin only.
  "permissions-policy": "camera=(), geolocation=(), microphone=(), payment=(), usb=()",
  // Under "no-referrer" a browser would post our own forms with `Origin: null`.
  "referrer-policy": "same-origin",
  "strict-transport-security": "max-age=31536000",
  "x-content-type-options": "nosniff",
};

const pageHeaders = {
  ...embeddableHeaders,
  "content-security-policy": `${contentPolicy}; frame-ancestors 'none'`,
  "cross-origin-resource-policy": "same-origin",
  "x-frame-options": "DENY",
};

function withHeaders(response, headers) {
  const copy = new Response(response.body, response);
  for (const [name, value] of Object.entries(headers)) copy.headers.set(name, value);
  return copy;
}

async function answer(request, env, path) {
  if (roomPaths.test(path)) {
    const response = await env.ROOM.fetch(request);
    return response.headers.has("cache-control")
      ? response
      : withHeaders(response, { "cache-control": "no-store" });
  }
  const response = await env.ASSETS.fetch(request);
  if (!path.startsWith("/assets/") || response.status >= 400) return response;
  // A path with no file gets the page, which must not be kept for a year under a script's name.
  if (response.headers.get("content-type")?.startsWith("text/html"))
    return new Response("Not found", { status: 404 });
  return withHeaders(response, { "cache-control": "public, max-age=31536000, immutable" });
}

export default {
  async fetch(request, env) {
    const path = new URL(request.url).pathname;
    return withHeaders(
      await answer(request, env, path),
      path === "/viewer" ? embeddableHeaders : pageHeaders,
    );
  },
};
