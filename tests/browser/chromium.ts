// Headless Chromium, and a server on loopback for it to visit.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { context } from "esbuild";
import { type Browser, chromium, type Page } from "playwright-core";

export const APIS = ["webgpu", "webgl2"] as const;
export type Api = (typeof APIS)[number];

const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];

/** SwiftShader draws for both APIs, so the tests need no GPU. */
const WEBGL2 = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];

/** Starts a browser that has `api`. One that is started for WebGL2 has no WebGPU adapter. */
export function launch(api: Api): Promise<Browser> {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("put chromium on PATH, or set CHROMIUM to the browser");
  const args = [...QUIET, ...WEBGL2, ...(api === "webgpu" ? WEBGPU : [])];
  // The other tests' drivers are not for the browser, which brings its own.
  const isOurs = ([name]: [string, unknown]) => !/^(VK_|LD_LIBRARY_PATH$)/.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(isOurs));
  return chromium.launch({ executablePath, args, env });
}

export interface Server {
  address: string;
  close(): Promise<void>;
}

export async function serve(folder: string): Promise<Server> {
  const server = await context({});
  const { port } = await server.serve({ servedir: folder, host: "127.0.0.1", port: 0 });
  return { address: `http://127.0.0.1:${port}/`, close: () => server.dispose() };
}

/** Collects what must not happen: errors, a graphics API's warnings, and requests to elsewhere. */
export function watch(page: Page, server: Server): string[] {
  const complaints: string[] = [];
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("console", (message) => {
    const isRoutine = /GPU stall|No available adapters|CONTEXT_LOST_WEBGL|READ-usage/.test(
      message.text(),
    );
    if (["error", "warning"].includes(message.type()) && !isRoutine)
      complaints.push(message.text());
  });
  page.on("request", (request) => {
    if (!request.url().startsWith(server.address) && !/^(data|blob):/.test(request.url())) {
      complaints.push(`a request for ${request.url()}`);
    }
  });
  return complaints;
}

/** A path that `run` passes in the environment. */
export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run the tests with tests/browser/run`);
  return value;
}
