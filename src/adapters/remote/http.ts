import type { IncomingMessage } from "node:http";
import { RookeryError, systemCode } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";

export interface HttpReply {
  readonly status: number;
  readonly retryAfter?: string;
  readonly text: string;
}

/** Node's own client, which starts sooner than `fetch`, can wait as long as a call may, and follows no redirect. */
export async function post(
  url: URL,
  headers: Record<string, string>,
  body: string,
  signal: AbortSignal,
): Promise<HttpReply> {
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(
        url,
        { method: "POST", headers: { ...headers, "Content-Type": "application/json" }, signal },
        resolve,
      )
        .on("error", reject)
        .end(body);
    });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) > LIMITS.jsonBytes) response.destroy(new Error("too long"));
    }
    return {
      status: response.statusCode!,
      retryAfter: response.headers["retry-after"],
      text: Buffer.concat(chunks).toString(),
    };
  } catch (cause) {
    const reason = signal.aborted
      ? "no answer in time"
      : (systemCode(cause) ?? (cause as { code?: string }).code ?? "the answer broke off");
    throw new RookeryError(
      "unreachable",
      `${url.origin} cannot be reached (${reason}).`,
      /CERT|SIGNATURE/.test(reason)
        ? "Check its certificate. For a private authority, set NODE_EXTRA_CA_CERTS to that one's file."
        : "Check that the server runs, and the address that `rookery backend status` shows.",
      { cause, details: { sent: reason !== "ECONNREFUSED" && reason !== "ENOTFOUND" } },
    );
  }
}
