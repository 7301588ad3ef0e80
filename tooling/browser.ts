import { type Browser, chromium } from "playwright-core";
import { getChromiumPath } from "./chromium.ts";

/** Launches headless Chromium with native WebMCP and software WebGL. */
export function launchBrowser({ webMcp = true, args = [] as string[] } = {}): Promise<Browser> {
  return chromium.launch({
    executablePath: getChromiumPath(),
    args: [
      ...(webMcp ? ["--enable-features=WebMCP"] : []),
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      ...args,
    ],
  });
}
