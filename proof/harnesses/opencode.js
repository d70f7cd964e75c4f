import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const ENV = {
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  npm_config_offline: "true",
};
/** Longer than the plugin waits for a hook, so that a late request for one more step is seen. */
const QUIET_MS = 5000;

export function opencode(machine, model) {
  const config = {
    model: "mock/m",
    provider: {
      mock: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${model.url}/v1`, apiKey: "mock" },
        models: { m: { limit: { context: 200_000, output: 8000 } } },
      },
    },
  };

  async function turn(prompt, steps) {
    const requests = model.play(steps);
    await machine.run("opencode", ["run", prompt], ENV);
    return requests;
  }

  /** `opencode run` leaves at the end of the turn, so only a server can be asked for one more step. */
  async function lastingTurn(text, steps) {
    const requests = model.play(steps);
    const server = machine.start("opencode", ["serve", "--hostname", "127.0.0.1", "--port", "0"], ENV);
    try {
      const url = await address(server.output);
      const { id } = await post(`${url}/session`, {});
      await post(`${url}/session/${id}/message`, { parts: [{ type: "text", text }] });
      await quiet(requests);
      return requests;
    } finally {
      server.stop();
      await server.closed;
    }
  }

  return {
    configure: () => machine.write(join(machine.home, ".config/opencode/opencode.json"), config),
    turn,
    lastingTurn,
    compactingTurn: (prompt, step) => turn(prompt, [{ ...step, tokens: 199_000 }]),
    mcp: (name, args) => [{ tool: `rookery_${name}`, args }],
    shell: (command) => ({ tool: "bash", args: { command, description: "Run it" } }),
    edit(file, from, to) {
      const filePath = join(machine.repository, file);
      return [
        { tool: "read", args: { filePath } },
        { tool: "edit", args: { filePath, oldString: from, newString: to } },
      ];
    },
  };
}

async function address(output) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(200)) {
    const url = output.stdout.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
    if (url) return url;
  }
  throw new Error(`opencode serve did not start:\n${output.stdout}${output.stderr}`);
}

async function post(url, body) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(120_000),
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

/** Waits until no more requests come, or so many have that the harness is going round in circles. */
async function quiet(requests) {
  let seen;
  do {
    seen = requests.length;
    await sleep(QUIET_MS);
  } while (requests.length > seen && seen < 20);
}
