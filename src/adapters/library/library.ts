import type { InputOf, Service } from "../../app.js";
import type { ExportedFolder } from "../../features/export/folder.js";
import type { PublicRecord } from "../../features/export/public.js";
import { exportedEvents, publicRecords } from "../../features/export/stream.js";
import { type Experts, expertsOver } from "./experts.js";
import { type Imports, importsOver } from "./imports.js";
import { type Upkeep, upkeepOver } from "./upkeep.js";
import { type Rest, type Result, type Teamwork, teamworkOver } from "./work.js";

/** One home, used as one actor. Every method fails with a `RookeryError`. */
export interface Rookery extends Teamwork, Upkeep, Experts, Imports {
  /** Stores a memory, and advises on others that repeat or contradict it. */
  remember(input: InputOf<"remember">): Result<"remember">;
  /** Stores entries as they are, in order. If one is invalid, none is stored. */
  rememberMany(
    entries: InputOf<"rememberMany">["entries"],
    options?: Rest<"rememberMany", "entries">,
  ): Result<"rememberMany">;
  /** The advice that `remember` would give, without storing anything. */
  check(input: InputOf<"check">): Result<"check">;
  /** Finds what is true now. The query is plain language. */
  recall(input: InputOf<"recall">): Result<"recall">;
  /** What an agent reads first, within a budget of tokens. */
  brief(input?: InputOf<"brief">): Result<"brief">;
  get(id: string, options?: Rest<"get">): Result<"get">;
  history(id: string, options?: Rest<"history">): Result<"history">;
  /** Fields left out keep their values. Fails as `stale_version` unless `expectVersion` is current. */
  revise(id: string, revision: Rest<"revise">): Result<"revise">;
  /** One, or several at once. */
  forget(id: string | readonly string[], options?: Rest<"forget", "id" | "ids">): Result<"forget">;
  unforget(id: string, options?: Rest<"unforget">): Result<"unforget">;
  /** Erases a record's content for good. Humans only. */
  purge(id: string, options?: Rest<"purge">): Result<"purge">;
  list(input?: InputOf<"list">): Result<"list">;
  changes(input?: InputOf<"changes">): Result<"changes">;
  /** How many records `list` would give, over all its pages. */
  count(input?: InputOf<"count">): Result<"count">;
  /** What changed, the latest first. */
  timeline(input?: InputOf<"timeline">): Result<"timeline">;
  /** Makes a memory say what it said at an earlier version, or a superseded one the current value again. */
  revert(id: string, options: Rest<"revert">): Result<"revert">;
  readonly agents: {
    create(id: string, details?: Rest<"agent.create">): Result<"agent.create">;
    list(input?: InputOf<"agent.list">): Result<"agent.list">;
    /** With no id, the acting agent. */
    show(id?: string): Result<"agent.show">;
    update(id: string, details: Rest<"agent.update">): Result<"agent.update">;
    archive(id: string, options?: Rest<"agent.archive">): Result<"agent.archive">;
    restore(id: string, options?: Rest<"agent.restore">): Result<"agent.restore">;
  };
  readonly profile: {
    show(): Result<"profile.show">;
    set(key: string, value: string, options?: Rest<"profile.set", "key" | "value">): Result<"profile.set">;
    unset(key: string, options?: Rest<"profile.unset", "key">): Result<"profile.unset">;
    purge(key: string, options?: Rest<"profile.purge", "key">): Result<"profile.purge">;
  };
  /** What was saved about files, lessons and constraints first. */
  about(files: InputOf<"about">["files"], options?: Rest<"about", "files">): Result<"about">;
  /** The project memory of `cwd`. */
  readonly project: {
    on(input?: InputOf<"project.on">): Result<"project.on">;
    off(input?: InputOf<"project.off">): Result<"project.off">;
    trust(input?: InputOf<"project.trust">): Result<"project.trust">;
    status(): Result<"project.status">;
    list(): Result<"project.list">;
  };
  readonly pages: {
    show(name: string, options?: Rest<"page.show", "name">): Result<"page.show">;
    /** Fails as `stale_version` unless `expectVersion` is current, or the page is new. */
    write(name: string, text: string, options?: Rest<"page.write", "name" | "text">): Result<"page.write">;
    history(name: string, options?: Rest<"page.history", "name">): Result<"page.history">;
    restore(name: string, options?: Rest<"page.restore", "name">): Result<"page.restore">;
    purge(name: string, options?: Rest<"page.purge", "name">): Result<"page.purge">;
  };
  /** The moments at which hooks act. */
  readonly hooks: {
    on(input?: InputOf<"hooks.on">): Result<"hooks.on">;
    off(input?: InputOf<"hooks.off">): Result<"hooks.off">;
    status(): Result<"hooks.status">;
  };
  /** Saves to git and merges what others saved. A failure's `details.keeps` says what did work. */
  sync(input?: InputOf<"sync">): Result<"sync">;
  readonly keeps: {
    init(input: InputOf<"keep.init">): Result<"keep.init">;
    list(): Result<"keep.list">;
    status(input?: InputOf<"keep.status">): Result<"keep.status">;
    set(input: InputOf<"keep.set">): Result<"keep.set">;
    archive(file: string): Result<"keep.archive">;
    rewrite(input?: InputOf<"keep.rewrite">): Result<"keep.rewrite">;
    remove(keep?: string): Result<"keep.remove">;
  };
  /** The log's events, as far as the actor may read them. */
  export(): AsyncIterable<object>;
  /** The public records as they are now. Fails as `secret_found` before it gives any. */
  exportPublic(options?: Rest<"export.public", "cursor">): AsyncIterable<PublicRecord>;
  /** Writes a note for each record, for Obsidian, or brings an earlier export there up to date. */
  exportMarkdown(folder: string): Promise<ExportedFolder>;
  /** The text of a CSV file with a row for each record, in pieces. */
  exportCsv(): AsyncIterable<string>;
  backup(path?: string): Result<"backup">;
  /** Adds the events of a backup or an export that the home lacks. */
  restore(path: string, options?: Rest<"restore", "path">): Result<"restore">;
  readonly semantic: {
    /** Fetches the runtime and the model if need be, and embeds what is stored. */
    on(input?: InputOf<"semantic.on">): Result<"semantic.on">;
    off(): Result<"semantic.off">;
    status(): Result<"semantic.status">;
    /** Embeds whatever lacks a vector. A write never does. */
    catchUp(): Result<"semantic.catchUp">;
  };
  rebuild(): Result<"rebuild">;
  doctor(): Result<"doctor">;
  /** `doctor`, after mending what it finds. A damaged database is replaced only with `yes`. */
  repair(input?: InputOf<"repair">): Result<"repair">;
  /** Waits for the calls under way. */
  close(): Promise<void>;
}

export function libraryOver(service: Service, cwd?: string): Rookery {
  return {
    ...teamworkOver(service),
    ...upkeepOver(service),
    ...expertsOver(service),
    ...importsOver(service),
    remember: (input) => service.run("remember", input),
    rememberMany: (entries, options) => service.run("rememberMany", { ...options, entries }),
    check: (input) => service.run("check", input),
    recall: (input) => service.run("recall", input),
    brief: (input) => service.run("brief", input),
    get: (id, options) => service.run("get", { ...options, id }),
    history: (id, options) => service.run("history", { ...options, id }),
    revise: (id, revision) => service.run("revise", { ...revision, id }),
    forget: (id, options) =>
      service.run("forget", { ...options, ...(Array.isArray(id) ? { ids: id } : { id }) }),
    unforget: (id, options) => service.run("unforget", { ...options, id }),
    purge: (id, options) => service.run("purge", { ...options, id }),
    list: (input) => service.run("list", input),
    changes: (input) => service.run("changes", input),
    count: (input) => service.run("count", input),
    timeline: (input) => service.run("timeline", input),
    revert: (id, options) => service.run("revert", { ...options, id }),
    agents: {
      create: (id, details) => service.run("agent.create", { ...details, id }),
      list: (input) => service.run("agent.list", input),
      show: (id) => service.run("agent.show", { id }),
      update: (id, details) => service.run("agent.update", { ...details, id }),
      archive: (id, options) => service.run("agent.archive", { ...options, id }),
      restore: (id, options) => service.run("agent.restore", { ...options, id }),
    },
    profile: {
      show: () => service.run("profile.show"),
      set: (key, value, options) => service.run("profile.set", { ...options, key, value }),
      unset: (key, options) => service.run("profile.unset", { ...options, key }),
      purge: (key, options) => service.run("profile.purge", { ...options, key }),
    },
    about: (files, options) => service.run("about", { ...options, files }),
    project: {
      on: (input) => service.run("project.on", input),
      off: (input) => service.run("project.off", input),
      trust: (input) => service.run("project.trust", input),
      status: () => service.run("project.status"),
      list: () => service.run("project.list"),
    },
    pages: {
      show: (name, options) => service.run("page.show", { ...options, name }),
      write: (name, text, options) => service.run("page.write", { ...options, name, text }),
      history: (name, options) => service.run("page.history", { ...options, name }),
      restore: (name, options) => service.run("page.restore", { ...options, name }),
      purge: (name, options) => service.run("page.purge", { ...options, name }),
    },
    hooks: {
      on: (input) => service.run("hooks.on", input),
      off: (input) => service.run("hooks.off", input),
      status: () => service.run("hooks.status"),
    },
    sync: (input) => service.run("sync", input),
    keeps: {
      init: (input) => service.run("keep.init", input),
      list: () => service.run("keep.list"),
      status: (input) => service.run("keep.status", input),
      set: (input) => service.run("keep.set", input),
      archive: (file) => service.run("keep.archive", { file }),
      rewrite: (input) => service.run("keep.rewrite", input),
      remove: (keep) => service.run("keep.remove", { keep }),
    },
    export: () => exportedEvents(service),
    exportPublic: (options) => publicRecords(service, options),
    exportMarkdown: async (folder) =>
      (await import("../../features/export/folder.js")).exportMarkdown(service, { folder, cwd }),
    async *exportCsv() {
      yield* (await import("../../features/export/csv.js")).exportCsv(service);
    },
    backup: (path) => service.run("backup", { path }),
    restore: (path, options) => service.run("restore", { ...options, path }),
    semantic: {
      on: (input) => service.run("semantic.on", input),
      off: () => service.run("semantic.off"),
      status: () => service.run("semantic.status"),
      catchUp: () => service.run("semantic.catchUp"),
    },
    rebuild: () => service.run("rebuild"),
    doctor: () => service.run("doctor"),
    repair: (input) => service.run("repair", input),
    close: () => service.close(),
  };
}
