import { showNotes } from "../../features/memory/text.js";
import {
  showHookStatus,
  showPage,
  showPageHistory,
  showPagePurged,
  showPageWritten,
  showProject,
  showProjects,
  showTrust,
} from "../../features/pages/text.js";
import { type Command, over } from "../../engine/command.js";

/** Project memory, and the hooks that keep it in use. */
export const PROJECT_COMMANDS: Readonly<Record<string, Command>> = {
  about: over("about", { positionals: ["files"], show: showNotes, examples: ["about src/billing.ts"] }),
  "project on": over("project.on", { show: showProject, examples: ["project on", "project on --track"] }),
  "project off": over("project.off", { show: showProject, examples: ["project off"] }),
  "project trust": over("project.trust", {
    show: showTrust,
    examples: ["project trust", "project trust --revoke"],
  }),
  "project status": over("project.status", { show: showProject, examples: ["project status"] }),
  "project list": over("project.list", { show: showProjects, examples: ["project list"] }),
  "page show": over("page.show", {
    positionals: ["name"],
    show: showPage,
    examples: ["page show STATE", "page show STATE --version 2"],
  }),
  "page write": over("page.write", {
    positionals: ["name", "text"],
    show: showPageWritten,
    examples: [
      'page write NEXT "1. Ship the importer" --expect-version 1',
      "page write topics/billing - < notes.md",
    ],
  }),
  "page history": over("page.history", {
    positionals: ["name"],
    show: showPageHistory,
    examples: ["page history STATE"],
  }),
  "page restore": over("page.restore", {
    positionals: ["name"],
    show: showPageWritten,
    examples: ["page restore STATE", "page restore STATE --version 2"],
  }),
  "page purge": over("page.purge", {
    positionals: ["name"],
    show: showPagePurged,
    confirm: "A purge cannot be undone.",
    examples: ["page purge STATE --yes"],
  }),
  hook: {
    neverFails: true,
    examples: ["hook --harness claude < payload.json"],
    load: async () => (await import("./hook.js")).hookCommand,
  },
  "hooks on": over("hooks.on", {
    positionals: ["moments"],
    show: showHookStatus,
    examples: ["hooks on", "hooks on stop --project"],
  }),
  "hooks off": over("hooks.off", {
    positionals: ["moments"],
    show: showHookStatus,
    examples: ["hooks off prompt", "hooks off stop,handoff --project"],
  }),
  "hooks status": over("hooks.status", { show: showHookStatus, examples: ["hooks status"] }),
};
