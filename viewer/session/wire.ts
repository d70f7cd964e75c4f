import type { Answer, CallBody } from "../../src/adapters/api/protocol.js";
import type { ViewerSettings } from "../../src/adapters/api/viewer.js";
import type { Credential } from "./credential.js";
import { ApiError } from "./errors.js";

// Addresses are relative to the page, so that a proxy may serve it under any path.

const SIGN_IN_AGAIN = "Sign in again. To keep what you have typed, do that in a new tab.";

let settings: Promise<ViewerSettings> | undefined;

export function viewerSettings(): Promise<ViewerSettings> {
  return (settings ??= fetchJson<ViewerSettings>("settings.json"));
}

export async function post<Result>(
  { workspace, token }: Credential,
  name: string,
  body: CallBody = {},
  signal?: AbortSignal,
): Promise<Result> {
  const root = (await viewerSettings()).mode === "team" ? ".." : ".";
  return send(`${root}/v1/workspaces/${encodeURIComponent(workspace)}/${name}`, body, {
    headers: { Authorization: `Bearer ${token}` },
    signal,
  });
}

export async function send<Result>(path: string, body: object, init: RequestInit = {}): Promise<Result> {
  const answer = await fetchJson<Answer>(path, { ...init, method: "POST", body: JSON.stringify(body) });
  if ("result" in answer) return answer.result as Result;
  if (!answer.error?.code) throw unreachable();
  const { code, problem, nextStep, details } = answer.error;
  // The server's next step is for the command line.
  const signsIn = code === "unauthorized" && (await viewerSettings()).mode === "team";
  throw new ApiError(code, problem, signsIn ? SIGN_IN_AGAIN : nextStep, details);
}

async function fetchJson<Value>(path: string, init?: RequestInit): Promise<Value> {
  try {
    return (await (await fetch(path, init)).json()) as Value;
  } catch {
    init?.signal?.throwIfAborted();
    throw unreachable();
  }
}

function unreachable(): ApiError {
  return new ApiError(
    "unreachable",
    "Rookery does not answer.",
    "Check that it is still running, then try again.",
  );
}
