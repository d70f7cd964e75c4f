import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { messageOf } from "../../../core/errors.js";
import { clip, oneLine } from "../../../core/text.js";
import { VERSION } from "../../../core/version.js";
import { commandLine, type Registered } from "../commands.js";
import { Client, StdioClientTransport } from "./libraries.js";

const DEADLINE_MS = 15_000;

/** What a harness that was started from a desktop gets. */
function surroundings(): { cwd: string; env: Record<string, string> } {
  return { cwd: tmpdir(), env: { HOME: homedir(), PATH: "/usr/bin:/bin" } };
}

/** Starts a registered command as its harness would. Gives what is wrong, or nothing. */
export async function probe(command: Registered): Promise<string | undefined> {
  if (!existsSync(command.node)) return `Node has moved: ${command.node} is gone`;
  if (!existsSync(command.cli)) return `Rookery has moved: ${command.cli} is gone`;
  try {
    await (command.role === "hook" ? inTurn(() => probeHook(command)) : probeServer(command));
    return undefined;
  } catch (error) {
    return `The ${command.role} fails: ${clip(oneLine(messageOf(error)), 300).replace(/\.$/, "")}`;
  }
}

let last: Promise<unknown> = Promise.resolve();

/** A hook gives up about a second after its start, so many at once would all seem broken on a busy machine. */
function inTurn(work: () => Promise<void>): Promise<void> {
  const turn = last.then(work);
  last = turn.catch(() => {});
  return turn;
}

async function probeHook({ words, asLine }: Registered): Promise<void> {
  const [file, ...args] = asLine ? ["sh", "-c", commandLine(words)] : words;
  const output = await new Promise<string>((resolve, reject) => {
    const options = { ...surroundings(), timeout: DEADLINE_MS, killSignal: "SIGKILL" } as const;
    const { stdin } = execFile(file!, args, options, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else
        reject(
          new Error(error.killed ? "it did not answer in time" : stderr || `it ended with ${error.code}`),
        );
    });
    // One that ends without reading is judged by how it ended.
    stdin?.on("error", () => {}).end('{"rookery_probe":true}');
  });
  const answer = JSON.parse(/^\{"rookery":.*/m.exec(output)?.[0] ?? "{}") as {
    ok?: boolean;
    problem?: string;
  };
  if (answer.ok !== true) throw new Error(answer.problem ?? "it did not answer as Rookery");
}

async function probeServer({ node, words }: Registered): Promise<void> {
  const transport = new StdioClientTransport({
    command: node,
    args: words.slice(1),
    stderr: "pipe",
    ...surroundings(),
  });
  let complaints = "";
  transport.stderr?.on("data", (chunk: Buffer) => (complaints = (complaints + String(chunk)).slice(0, 1000)));
  const client = new Client({ name: "rookery-setup", version: VERSION });
  try {
    await client.connect(transport, { timeout: DEADLINE_MS });
    const { tools } = await client.listTools(undefined, { timeout: DEADLINE_MS });
    if (!tools.some(({ name }) => name === "recall")) throw new Error("it has no recall tool");
  } catch (cause) {
    throw new Error(complaints || messageOf(cause), { cause });
  } finally {
    await client.close();
  }
}
