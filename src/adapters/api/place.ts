import * as z from "zod/mini";
import { LIMITS } from "../../core/limits.js";
import { storedTime } from "../../core/schemas.js";
import { isPageName } from "../../features/pages/rules/page.js";
import { TRUSTED_PARTS } from "../../features/projects/trust/rules.js";

// A server sees none of the caller's machine, so a call tells of it. All of it is optional, and none of it gives a right.
// The comments on fields are their descriptions in `docs/openapi.json`.

const MOST_FILES = 100_000;
const MOST_MARKS = 100;

const text = (most: number): z.ZodMiniString<string> => z.string().check(z.maxLength(most));
const some = <Item extends z.ZodMiniType>(
  item: Item,
  most: number,
): z.ZodMiniReadonly<z.ZodMiniArray<Item>> => z.readonly(z.array(item).check(z.maxLength(most)));
const label = text(LIMITS.labelBytes);
const path = text(LIMITS.pathBytes);
const maybe = z.optional(label);
const marks = some(label, MOST_MARKS);
const lines = some(text(LIMITS.detailBytes), 1000);

const anchor = z.object({
  /** From the project's root, with forward slashes. */
  path,
  /** SHA-256 of the content, in hex. */
  hash: label,
});

const survey = z.object({
  /** The project's. */
  name: label,
  /** What it says that it is for. */
  goal: z.optional(text(LIMITS.detailBytes)),
  /** One entry for each manifest. */
  stack: lines,
  /** Its main folders and files. */
  paths: some(
    z.object({
      /** From the project's root. */
      path,
      /** What it holds. */
      purpose: z.optional(path),
    }),
    1000,
  ),
  /** Those that build, test and run it. */
  commands: some(
    z.object({
      /** As it is typed. */
      command: path,
      /** What it stands for. */
      runs: z.optional(text(LIMITS.detailBytes)),
    }),
    1000,
  ),
  /** Linters and formatters, each with the file that shows it. */
  checkers: lines,
  /** Files that already hold rules for contributors or agents. */
  guides: lines,
  /** The one that is checked out. */
  branch: maybe,
  /** The latest first, each with its date. */
  commits: lines,
});

const pageFile = z.object({
  /** Within the folder, with forward slashes. It ends in `.md`, lies at most two folders deep, and no part starts with a dot. */
  name: label.check(z.refine(isPageName)),
  /** All of it. */
  text: text(LIMITS.pages.bytes),
  /** In UTC, with milliseconds. */
  modifiedAt: storedTime,
});

const personaFolder = z.object({
  /** The folder's, by which results name its files. */
  path,
  /** One for each persona. */
  files: some(
    z.object({
      /** Within the folder. */
      name: label,
      /** All of it. */
      text: text(LIMITS.personas.bytes),
    }),
    LIMITS.personas.count,
  ),
  /** The names of other files that are there, such as the scripts that a persona lists. */
  present: some(label, MOST_FILES),
});

const projectMarks = z.object({
  /** Identities of this machine's `.git` folders, and after `plain:` those of folders that people work in. One survives a move, but not a clone. */
  folders: marks,
  /** Its remotes as `host/path`, in lower case and without `.git`, such as `github.com/acme/shop`. */
  remotes: marks,
  /** The hashes of its first commits. */
  roots: marks,
});

const untrusted = z.optional(some(z.enum(TRUSTED_PARTS), TRUSTED_PARTS.length));

const project = z.object({
  /** What to call it, if it is new to the server. */
  name: label,
  /** The signs by which it is known again. */
  marks: projectMarks,
  /** What waits there for a human's trust. The caller sends none of it, and is shown none of the project's pages. */
  untrusted,
  /** Where its pages are kept. Without this, no page can be written. */
  pageFolder: z.optional(
    z.object({
      /** The folder's, by which results name it. */
      path,
      /** Its checkout's mark, one of `marks.folders`. */
      checkout: label,
      /** Whether it is there. If so, a call may need `pages`. */
      exists: z.boolean(),
      /** It is another tool's, or a link out of the checkout, so it is read only after `project.on`. */
      needsConsent: z.boolean(),
    }),
  ),
});

const namedFile = z.object({
  /** Exactly as the input has it. */
  typed: path,
  /** For `files` of a memory: the file as it is now. Without this, the call fails with `local_only`. */
  anchor: z.optional(anchor),
  /** For `about`: the paths that an anchor of this file may have. */
  paths: z.optional(some(path, 2)),
  /** For `paths` of a reservation. Absent for one outside the project. */
  inProject: z.optional(
    z.object({
      /** From the project's root. */
      path,
      /** What lies there, if anything. */
      kind: z.optional(z.enum(["file", "folder"])),
    }),
  ),
});

const checkedAnchor = z.object({
  /** As the server asked for it. */
  anchor,
  /** Absent where it cannot be told. */
  now: z.optional(
    z.object({
      /** Where the file is now. */
      path,
      /** Beside the anchor's hash. */
      state: z.enum(["same", "changed", "gone"]),
      /** Of its content now. Only `reconfirm` needs it. */
      hash: maybe,
    }),
  ),
});

export const placeSchema = z.object({
  /** In which times without a zone are read, such as Europe/Paris: UTC unless given. */
  timeZone: maybe,
  /** The working directory, for a brief outside any repository. It tells hand-offs apart. */
  folder: z.optional(path),
  /** Where the actor is working. It is stored with each event. */
  source: z.optional(
    z.object({
      /** The program that runs the agent. */
      harness: maybe,
      /** The conversation's id. */
      session: maybe,
      /** The repository that it is in. */
      repository: maybe,
      /** The one that is checked out. */
      branch: maybe,
      /** The one that is checked out. */
      commit: maybe,
      /** The one that it has summoned. */
      persona: maybe,
    }),
  ),
  /** Which of the actor's windows is at work. Claims and reservations are held by one. */
  worker: z.optional(
    z.object({
      /** The conversation's id. */
      session: maybe,
      /** The id of an MCP server whose client names no conversation. */
      process: maybe,
      /** A mark of the working tree, not its path. */
      worktree: maybe,
    }),
  ),
  /** The repository or folder that the caller is in. Without it, a call is outside any project. */
  project: z.optional(project),
  /** Other projects whose records a read sees too, such as a submodule's superproject. */
  neighbours: z.optional(
    some(
      z.object({
        /** The signs by which it is known again. */
        marks: projectMarks,
        /** What waits there for a human's trust. */
        untrusted,
        /** A folder around the caller's. Only the first with a project counts, and only while the caller's has none. */
        standsIn: z.optional(z.boolean()),
        /** It has the caller's repository as a submodule. */
        encloses: z.optional(z.boolean()),
        /** For `about`: the input's files, with their paths in this project. */
        files: z.optional(some(namedFile, LIMITS.listItems)),
      }),
      1000,
    ),
  ),
  /** The marks of the checkouts whose trust the caller has revoked. Pages that were logged from them are hidden. */
  revoked: z.optional(some(label, MOST_FILES)),
  /** One for each path in the input's `files` and `paths`. */
  files: z.optional(some(namedFile, MOST_FILES)),
  /** The codes of findings, from the error `secret_found`, that the caller holds to be no secrets. */
  allow: z.optional(some(label, 1000)),
  /** Recall by words alone, also where the server has a model. */
  wordsOnly: z.optional(z.boolean()),
  /** The caller may be an agent with a human's token, so what grants or destroys is refused. */
  unconfirmed: z.optional(z.boolean()),
  /** Which of `pages`, `git`, `survey`, `personas` and `anchors` the caller will send if the error `incomplete` asks. */
  offers: z.optional(some(label, 100)),
  /** What the folder of pages holds. */
  pages: z.optional(
    z.object({
      /** Every page. One that is left out counts as deleted. */
      files: some(pageFile, LIMITS.pages.count),
      /** Those that could not be sent. */
      skipped: some(
        z.object({
          /** Within the folder. */
          name: path,
          /** Ends the sentence that starts with its name, and gives the next step. */
          reason: label,
        }),
        2 * LIMITS.pages.count,
      ),
    }),
  ),
  /** What git knows of the pages. */
  git: z.optional(
    z.object({
      /** Whether it sees their folder. */
      tracked: z.boolean(),
      /** How many commits were made since `STATE.md` was saved. */
      commitsAfterState: z.int(),
    }),
  ),
  /** What `project.on` fills the first pages with. */
  survey: z.optional(survey),
  /** The caller's folders of personas. */
  personas: z.optional(
    z.object({
      /** Their own. */
      home: personaFolder,
      /** The project's. */
      project: z.optional(personaFolder),
    }),
  ),
  /** What became of the files that memories are anchored to. */
  anchors: z.optional(some(checkedAnchor, MOST_FILES)),
});

export type Place = z.infer<typeof placeSchema>;
export type SentFolder = z.infer<typeof personaFolder>;
