import type { InputOf, OperationName, ResultOf } from "../../src/app.js";
import { ApiError, type Call, type CallOptions, type Project, type Session } from "../session/index.js";
import { cell } from "./cell.js";
import { type Params, route } from "./route.js";

export type { CallOptions };

/** As the parameter `project`. */
export const ALL_PROJECTS = "*";

export const signedIn = cell<Session | undefined>(undefined);

/** No screen is drawn before there is one. */
export function session(): Session {
  return signedIn.get()!;
}

/** An address that has the name can be read, and passed to a teammate. */
export function addressOf({ id, name }: Project, all: readonly Project[]): string {
  return all.filter((other) => other.name === name).length === 1 ? name : id;
}

/** As the parameter `project`. A team's server needs none, since it always starts in all projects. */
export async function startingProject(): Promise<string | undefined> {
  const now = signedIn.get();
  if (now?.mode !== "local") return undefined;
  return now.project ? addressOf(now.project, await now.projects()) : ALL_PROJECTS;
}

/** One project with what is global, or everything. */
export interface Scope {
  readonly project?: string;
  readonly allProjects: boolean;
}

function scopeOf({ project: chosen = session().project?.id ?? ALL_PROJECTS }: Params): Scope {
  return chosen === ALL_PROJECTS ? { allProjects: true } : { project: chosen, allProjects: false };
}

export function scope(): Scope {
  return scopeOf(route.get().params);
}

export function useScope(): Scope {
  return scopeOf(route.use().params);
}

/** In the project of the address, unless another is given. */
export const call: Call = (name, input, options) =>
  session().call(name, input, { ...options, project: options?.project ?? scope().project });

/** For what comes from the address or a form. The operation checks it, and words the refusal. */
export function unchecked<Name extends OperationName>(
  _: Name,
  input: Readonly<Record<string, unknown>>,
): InputOf<Name> {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== "")) as InputOf<Name>;
}

export function codeOf(error: unknown): ApiError["code"] | undefined {
  return error instanceof ApiError ? error.code : undefined;
}

/** A write from a form's values. */
export function submit<Name extends OperationName>(
  name: Name,
  values: Readonly<Record<string, unknown>>,
): Promise<ResultOf<Name>> {
  return call(name, unchecked(name, values));
}
