import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { CHROMIUM, CHROMIUM_FLAGS } from "./chromium.js";

/** Runs `work` with a browser, beside the built `rookery ui`. `folder` stands in for the user's own. */
export async function withViewer<Result>(
  { home, cwd, folder }: { home: string; cwd: string; folder: string },
  work: (browser: Browser, url: string) => Promise<Result>,
): Promise<Result> {
  if (!CHROMIUM) throw new Error("It needs Chromium, on PATH or at the path in CHROMIUM.");
  const cli = fileURLToPath(new URL("../dist/cli.cjs", import.meta.url));
  const args = [cli, "ui", "--json", "--no-open", "--port", "0", "--home", home];
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS });
  const child = spawn(process.execPath, args, { cwd, env: { HOME: folder, PATH: process.env.PATH } });
  const ended = once(child, "exit");
  try {
    const [line] = (await once(createInterface(child.stdout), "line")) as [string];
    const { url } = JSON.parse(line) as { url?: string };
    if (url === undefined) throw new Error(line);
    return await work(browser, url);
  } finally {
    child.kill();
    await Promise.all([ended, browser.close()]);
  }
}
