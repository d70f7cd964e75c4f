import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { CLI, finished, newHome } from "../support/scratch.js";

const SENSES = { car: "automobile", doctor: "physician", sofa: "couch", child: "toddler" };

/** A model that knows four pairs of synonyms, each in dimensions of its own. Other weights give unrelated vectors. */
export function vectorOf(text, weights = "one", size = 96) {
  const words = text.toLowerCase().match(/[a-z]+/g) ?? [];
  const sense = 1 + Object.entries(SENSES).findIndex((pair) => pair.some((word) => words.includes(word)));
  const seed = `${weights} ${sense || text}`;
  const bytes = createHash("shake128", { outputLength: size }).update(seed).digest();
  return Array.from(bytes, (byte, at) => (at % 5 === sense ? byte - 127.5 : 0));
}

export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Not `cli`, which would keep this process from answering as a server. */
export function start({ env, folder }, args, more = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: folder, env: { ...env, ...more } });
  onTestFinished(() => void child.kill("SIGKILL"));
  return Object.assign(child, { done: finished(child) });
}

export const answer = (vectors) => ({
  body: JSON.stringify({ data: vectors.map((embedding, index) => ({ index, embedding })).toReversed() }),
});

/** A home that uses a mock endpoint. `model.fault` may answer in its place, or hold the answer back. */
export async function homeWithEndpoint(memories = [], place = newHome()) {
  const model = {
    texts: [],
    weights: "",
    size: 96,
    fault: undefined,
    /** Resolves when a call that holds `word` comes in, with the function that lets it go on. */
    holdAt: (word) =>
      new Promise((held) => {
        model.fault = (input) =>
          input.join().includes(word) ? new Promise((release) => held(release)) : undefined;
      }),
  };
  const endpoint = await listen(async (request, response) => {
    const { model: name, input } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    model.texts.push(...input);
    const { status = 200, body } =
      (await model.fault?.(input, request)) ??
      answer(input.map((text) => vectorOf(text, name + model.weights, model.size)));
    response.writeHead(request.url === "/v1/embeddings" ? status : 404).end(body);
  });
  const rookery = place.rookery ?? (await place.human());
  const ids = [];
  for (const text of memories) ids.push((await rookery.remember({ text })).id);
  await rookery.semantic.on({ endpoint, model: "one" });
  model.texts.length = 0;
  return { ...place, rookery, model, endpoint, ids };
}

export const numbered = (count, what = "Entry") =>
  Array.from({ length: count }, (_, n) => ({ text: `${what} ${n} of the ledger` }));

export const longText = (last, paragraphs = 40) =>
  `${Array.from({ length: paragraphs }, (_, n) => `Step ${n} of the release needs a review. `.repeat(12)).join("\n\n")}\n\n${last}`;
