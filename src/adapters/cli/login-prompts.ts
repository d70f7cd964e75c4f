import { createInterface } from "node:readline";
import { RookeryError } from "../../core/errors.js";
import type { Terminal } from "../../engine/terminal.js";
import { openBrowser } from "./browser.js";

export function sendToBrowser(address: string, opens: boolean): void {
  process.stderr.write(`To sign in, open this address in a browser on this machine:\n${address}\n`);
  if (opens) void openBrowser(address);
}

export async function readToken(terminal: Terminal): Promise<string> {
  const token = (await (process.stdin.isTTY ? readUnseen() : terminal.readInput())).trim();
  if (token !== "") return token;
  throw new RookeryError("invalid_input", "Standard input has no token.", "Pipe one in, or paste it.");
}

async function readUnseen(): Promise<string> {
  // With no output, it echoes nothing.
  const lines = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write("Paste the token, which is not shown, and press Enter: ");
  const line = await new Promise<string>((resolve) => {
    lines.once("line", resolve).once("close", () => resolve(""));
  });
  lines.close();
  process.stderr.write("\n");
  return line;
}
