import type { Health, LocalIdentity } from "../../src/adapters/api/viewer.js";
import type { InputOf, OperationName, ResultOf } from "../../src/app.js";
import type { Actor } from "../../src/core/actors.js";
import type { ProjectSummary } from "../../src/features/projects/list.js";
import { sameRepository } from "../../src/features/projects/project.js";
import { type LiveState, watchChanges } from "./changes.js";
import {
  type Credential,
  onSignedOutElsewhere,
  storeCredential,
  storedCredential,
  takeQuery,
} from "./credential.js";
import { ApiError, isUnauthorized } from "./errors.js";
import { finishSignIn, noteRefusal, signOut } from "./signing.js";
import { post, viewerSettings } from "./wire.js";

export { SignIn } from "./sign-in.js";
export { ApiError, type Health, type LiveState };

export type Project = ProjectSummary;

export interface CallOptions {
  /** An aborted call rejects with the signal's reason, which is no `ApiError`. */
  readonly signal?: AbortSignal;
  /** The id or the name of the project that the call is made in. Without it, the call is in none. */
  readonly project?: string;
  /** Runs a read as this agent of the person's. It changes nothing. */
  readonly as?: string;
}

export type Call = <Name extends OperationName>(
  name: Name,
  input?: InputOf<Name>,
  options?: CallOptions,
) => Promise<ResultOf<Name>>;

export interface Session {
  /** A team's server has no `persona.list` or `persona.show`, and no page files. */
  readonly mode: "local" | "team";
  readonly workspace: string;
  readonly actor: Actor;
  /** A team member whose writes the server refuses. */
  readonly readOnly: boolean;
  /** The one in which `rookery ui` was started. */
  readonly project?: Project;
  readonly call: Call;
  projects(): Promise<Project[]>;
  /** Tells when the log has changed, also after a time offline. Gives the function that stops it. */
  changes(onChange: () => void, onState?: (state: LiveState) => void): () => void;
  /** It starts each harness's hook, and unless `quick` runs `doctor`, so ask only when the person does. */
  health(input?: { quick?: boolean }): Promise<Health>;
  signOut(): void;
}

/** Call it before reading the address. Without a session, show `SignIn`. It rejects if the server does not answer. */
export async function startSession(): Promise<Session | undefined> {
  const { mode } = await viewerSettings();
  const query = takeQuery();
  const token = query.get("token");
  if (mode === "local" && token) storeCredential({ workspace: "local", token });
  if (mode === "team" && query.has("state") && !(await finishSignIn(query))) return undefined;
  const credential = storedCredential();
  try {
    return credential && (await openSession(mode, credential, await post(credential, "whoami")));
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
    noteRefusal(error);
    return undefined;
  }
}

async function openSession(
  mode: Session["mode"],
  first: Credential,
  identity: LocalIdentity & { readonly role?: string },
): Promise<Session> {
  const { workspace, actor, project: started } = identity;
  // Another tab may have brought a newer token. One for another workspace is not for this page.
  const credential = (): Credential => {
    const now = storedCredential();
    return now?.workspace === first.workspace ? now : { ...first, token: "none" };
  };
  let known: Project[] = [];
  let project: Project | undefined;

  async function projects(): Promise<Project[]> {
    const { items } = await call("project.list");
    // A repository in which nothing was saved yet is not in the list.
    project ??=
      started &&
      (items.find((one) => sameRepository(one.marks, started.marks)) ?? { id: "here", ...started });
    const here = project;
    const isListed = here && items.some((one) => sameRepository(one.marks, here.marks));
    return (known = here && !isListed ? [here, ...items] : items);
  }

  async function projectNamed(wanted: string): Promise<Project> {
    const find = (all: Project[]): Project | undefined =>
      all.find(({ id }) => id === wanted) ?? all.find(({ name }) => name === wanted);
    const found = (wanted === project?.id ? project : find(known)) ?? find(await projects());
    if (found) return found;
    throw new ApiError("not_found", "There is no such project.", "Choose another.");
  }

  const call: Call = async (name, input, { signal, project: wanted, as } = {}) => {
    const chosen = wanted ? await projectNamed(wanted) : undefined;
    const place = {
      timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
      project: chosen && { name: chosen.name, marks: chosen.marks },
    };
    return post<never>(credential(), name, { input, place, as }, signal);
  };

  onSignedOutElsewhere(() => location.reload());
  if (started) await projects();
  return {
    mode,
    workspace,
    actor,
    readOnly: identity.role === "read-only",
    project,
    call,
    projects,
    changes(onChange, onState = () => {}) {
      const stop = new AbortController();
      void watchChanges(call, stop.signal, onChange, onState);
      return () => stop.abort();
    },
    async health(input) {
      if (mode === "local") return post(credential(), "health", { input });
      const { role } = await post<{ role: string }>(credential(), "whoami");
      const detail = `It answers, and you have the role ${role} in ${workspace}`;
      return { checks: [{ name: "server", ok: true, detail }], keeps: [], harnesses: [] };
    },
    signOut: () => void signOut(),
  };
}
