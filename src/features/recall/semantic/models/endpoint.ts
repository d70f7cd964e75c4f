import * as z from "zod/mini";
import { messageOf, RookeryError } from "../../../../core/errors.js";
import { isLoopback } from "../../../../core/names.js";
import { maskSecrets } from "../../../../core/secrets/mask.js";
import { withoutPrivate } from "../../../../core/secrets/private.js";
import { clip, oneLine } from "../../../../core/text.js";

const answer = z.object({
  data: z.array(z.object({ index: z.optional(z.number()), embedding: z.array(z.number()) })),
});
/** These say that something is wrong with a text, and not with the server. */
const REFUSALS = [400, 413, 422];

/** Asks a server with OpenAI's embeddings route. */
export async function embedAt(
  endpoint: string,
  model: string,
  texts: readonly string[],
  waitMs: number,
): Promise<Float32Array[]> {
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/^\/$/, "/v1").replace(/(?:\/embeddings)?\/*$/, "/embeddings");
  const key = process.env.ROOKERY_EMBEDDING_KEY?.trim();
  // It has no cause, since that may hold the key.
  const failure = (code: "unreachable" | "invalid_input", problem: string): RookeryError =>
    new RookeryError(
      code,
      `${url.origin} gave no vectors: ${clip(oneLine(key ? problem.replaceAll(key, "…") : problem), 200)}.`,
      "Check that it runs and has the model, and ROOKERY_EMBEDDING_KEY if it needs a key.",
    );
  // A person may have stored a secret, or typed one into a query. It means nothing to a model.
  const input = isLoopback(url.hostname)
    ? texts
    : await Promise.all(texts.map((text) => maskSecrets(withoutPrivate(text))));
  let [status, body] = [0, ""];
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, input: input.map((text) => text.toWellFormed()) }),
      // Memories go only where the user said.
      redirect: "error",
      signal: AbortSignal.timeout(waitMs),
    });
    [status, body] = [response.status, await response.text()];
    const data = response.ok ? answer.safeParse(JSON.parse(body)).data?.data : undefined;
    if (data?.length === texts.length)
      return data
        .toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))
        .map(({ embedding }) => Float32Array.from(embedding));
  } catch (error) {
    if (status === 0) throw failure("unreachable", messageOf((error as Error).cause ?? error));
  }
  throw failure(
    REFUSALS.includes(status) || status === 500 ? "invalid_input" : "unreachable",
    `it answered ${status}, ${body}`,
  );
}
