import { posix } from "node:path";
import type { Writer } from "../../engine/operation.js";
import type { Scope } from "../../engine/workplace.js";
import {
  allProjects,
  enterProject,
  findProject,
  NO_MARKS,
  type Project,
  remoteMark,
  repositoryName,
  requireCheckout,
  type SeenProject,
  seeProject,
} from "../projects/index.js";
import type { ProjectHint } from "./formats/entry.js";
import type { Run } from "./run.js";

/** Where an entry belongs. With nothing, it is global. */
export interface Destination {
  /** Filled in when the sighted project is first written to. */
  id?: string;
  readonly seenProject?: SeenProject;
  /** The name of a project that cannot be found on this machine. */
  readonly tag?: string;
}

const LONGEST_TAG = 100;

export class Projects {
  readonly #run: Run;
  readonly #found = new Map<string, Destination>();
  #chosen?: Destination;

  constructor(run: Run) {
    this.#run = run;
  }

  /** Reads what the user asked for, so that a wrong name is refused before anything is written. */
  async choose(): Promise<void> {
    const { context, importOptions } = this.#run;
    const { project, global } = importOptions;
    if (global) this.#chosen = {};
    else if (project === ".")
      this.#chosen = requireCheckout(context) && { seenProject: await seeProject(context) };
    else if (project !== undefined)
      this.#chosen = { id: (await context.read((snapshot) => findProject(context, snapshot, project))).id };
  }

  /** Call before the write starts: it may run git. */
  async destinationOf(hint: ProjectHint | undefined): Promise<Destination> {
    if (this.#chosen || !hint) return this.#chosen ?? {};
    const key = JSON.stringify(hint);
    if (!this.#found.has(key)) this.#found.set(key, await this.#locate(hint));
    return this.#found.get(key)!;
  }

  async idOf(writer: Writer, destination: Destination): Promise<string | undefined> {
    if (destination.seenProject)
      destination.id ??= await enterProject(this.#run.context, writer, destination.seenProject);
    return destination.id;
  }

  /** The repository that holds the source, or the folder that has it in a hidden one such as `.beads`, or else the project here. */
  ofSource(): Scope | undefined {
    const { source, context, importOptions } = this.#run;
    const holder = context.ports.checkouts.at(source.path);
    const beside = /^(.+)[/\\]\.[^/\\]+(?:[/\\]|$)/.exec(source.path)?.[1];
    const holders = [
      holder?.checkout()?.hasGit ? holder : undefined,
      context.ports.checkouts.at(beside ?? ""),
    ];
    return [...(importOptions.project === "." ? [] : holders), context.scope].find((one) => one?.checkout());
  }

  async #locate({ folder, slug, remote, name, ofSource }: ProjectHint): Promise<Destination> {
    const { around, context } = this.#run;
    const sight = async (scope: Scope | undefined): Promise<Destination | undefined> => {
      const seenProject = scope && (await seeProject({ ...context, scope }));
      return seenProject && { seenProject };
    };
    const path = folder ?? (slug === undefined ? undefined : around.folderOfSlug(slug));
    const there = path === undefined ? undefined : context.ports.checkouts.at(path);
    const mark = remote === undefined ? undefined : (remoteMark(remote) ?? remoteMark(`https://${remote}`));
    // What had a remote was a repository, whatever lies at its path now.
    const onDisk = mark === undefined || there?.checkout()?.hasGit ? await sight(there) : undefined;
    if (onDisk) return onDisk;
    if (mark !== undefined)
      return { seenProject: { name: repositoryName(mark), marks: { ...NO_MARKS, remotes: [mark] } } };

    const called = name ?? (path === undefined ? slug : posix.basename(path.replaceAll("\\", "/")));
    const fits = (one: Pick<Project, "name"> | undefined): boolean =>
      one !== undefined && one.name.toLowerCase() === called?.toLowerCase();
    if (fits(context.scope.checkout())) return (await sight(context.scope))!;
    const named = (await context.read((snapshot) => allProjects(context, snapshot))).filter(fits);
    if (named.length === 1) return { id: named[0]!.id };
    const beside = ofSource ? await sight(this.ofSource()) : undefined;
    return beside ?? { tag: called?.slice(0, LONGEST_TAG).trim() || undefined };
  }
}
