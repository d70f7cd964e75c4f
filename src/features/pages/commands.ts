import { type CommandGroup, over } from "../../engine/command.js";
import {
  showPage,
  showPageHistory,
  showPagePurged,
  showPageWritten,
  showProject,
  showTrust,
} from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "projects",
  commands: {
    "project on": over("project.on", { show: showProject, examples: ["project on", "project on --track"] }),
    "project off": over("project.off", { show: showProject, examples: ["project off"] }),
    "project status": over("project.status", { show: showProject, examples: ["project status"] }),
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
    "project trust": over("project.trust", {
      show: showTrust,
      examples: ["project trust", "project trust --revoke"],
    }),
  },
};
