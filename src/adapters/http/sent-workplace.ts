import { localOnly, RookeryError } from "../../core/errors.js";
import { defined } from "../../core/objects.js";
import type { Need } from "../../engine/needs.js";
import type { Ports, Scope, Workplace } from "../../engine/workplace.js";
import type { AnchorCheck } from "../../features/memory/port.js";
import type { FileAnchor } from "../../features/memory/rules/memory.js";
import type { Checkout } from "../../features/projects/port.js";
import { isPlain } from "../../features/projects/project.js";
import { PERSONAS } from "../../features/projects/trust/rules.js";
import type { Place } from "../api/place.js";
import type { Effects, Wanted } from "../api/protocol.js";
import { sentFolder } from "./sent-folder.js";
import { SentPages } from "./sent-pages.js";

const MOST_ANCHORS_ASKED = 10_000;

export interface SentWorkplace {
  readonly workplace: Workplace;
  /** The refusal that is due if the call has needed something that the caller offers and has not sent. */
  readonly lack: () => RookeryError | undefined;
  readonly effects: () => Effects | undefined;
}

/** A workplace that is only what a request says. No path in it is ever opened. */
export function sentWorkplace(
  place: Place,
  now: Date,
  own: Pick<Ports, "recallNotes" | "models">,
): SentWorkplace {
  const needs = new Set<Need>();
  const unchecked = new Map<string, FileAnchor>();
  let tracking: Effects["tracking"];

  const lack = (): RookeryError | undefined => {
    if (needs.size === 0) return undefined;
    const anchors = unchecked.size > 0 ? [...unchecked.values()] : undefined;
    return new RookeryError(
      "incomplete",
      `This call needs more of the place: ${[...needs].join(", ")}.`,
      "Add that, and make the same call again.",
      { details: defined({ needs: [...needs], anchors } satisfies Wanted) },
    );
  };
  const part = <Name extends Need>(need: Name, otherwise?: Place[Name]): NonNullable<Place[Name]> => {
    if (place[need] === undefined && place.offers?.includes(need)) {
      needs.add(need);
      throw lack()!;
    }
    const found = place[need] ?? otherwise;
    if (found === undefined) throw localOnly("That");
    return found;
  };

  const { project } = place;
  const pages = new SentPages(project, () => part("pages"), now);
  const git = (): NonNullable<Place["git"]> => part("git", { tracked: false, commitsAfterState: 0 });
  const checkout: Checkout | undefined = project && {
    name: project.name,
    hasGit: !isPlain(project.marks),
    knownFolders: () => undefined,
    marks: async () => project.marks,
    pages: () => pages,
    untrusted: () => project.untrusted ?? [],
    survey: async () => part("survey"),
    commitsAfter: async () => git().commitsAfterState,
    async tracking(wanted) {
      if (wanted === undefined) return tracking ? tracking === "track" : git().tracked;
      tracking = wanted;
      return wanted === "track";
    },
  };

  const files = new Map(place.files?.map((file) => [file.typed, file]));
  const keyOf = ({ path, hash }: FileAnchor): string => `${hash} ${path}`;
  const states = new Map(place.anchors?.map(({ anchor, now: state }) => [keyOf(anchor), state]));
  // It goes on without the answer, so that one more round brings them all.
  const check: AnchorCheck = async (anchor) => {
    if (
      !states.has(keyOf(anchor)) &&
      place.offers?.includes("anchors") &&
      unchecked.size < MOST_ANCHORS_ASKED
    ) {
      needs.add("anchors");
      unchecked.set(keyOf(anchor), anchor);
    }
    return states.get(keyOf(anchor));
  };

  const scope: Scope = {
    checkout: () => checkout,
    neighbours: () =>
      (place.neighbours ?? []).map(({ marks, files: named, standsIn, encloses, untrusted }) => ({
        scope: sentWorkplace(
          { project: { name: "", marks, untrusted }, files: named },
          now,
          own,
        ).workplace.scopeFor(),
        standsIn,
        encloses,
      })),
    source: () => place.source,
    worker: () => place.worker ?? {},
    inProject: (typed) => (files.has(typed) ? files.get(typed)!.inProject : project && fromRoot(typed)),
    anchor: async (typed) => files.get(typed)?.anchor ?? Promise.reject(localOnly("Naming a file")),
    anchorPaths: (typed) => [...(files.get(typed)?.paths ?? [typed])],
    anchorCheck: async () => check,
    // Only "." is ever asked for, to tell hand-offs apart.
    absolute: () => place.folder ?? "",
    async personaFolders() {
      const { home, project: shared } = part("personas", {
        home: { path: PERSONAS, files: [], present: [] },
      });
      return { home: sentFolder(home), project: shared && sentFolder(shared) };
    },
  };
  const ports: Ports = {
    ...own,
    files: {
      folderAt: () => Promise.reject(localOnly("Reading a folder")),
      // Hooks keep their notes on the caller's machine, where the client drops them.
      dropHookNotes() {},
    },
    checkouts: { used: () => [], revoked: () => place.revoked ?? [], at: () => undefined },
    pageFolders: ({ folders }) => (folders.includes(pages.checkout) ? [pages] : []),
    readExport: () => Promise.reject(localOnly("Reading an export")),
  };
  return {
    workplace: { ports, scopeFor: () => scope },
    lack,
    effects: () => (pages.effects || tracking ? defined({ pages: pages.effects, tracking }) : undefined),
  };
}

/** For a caller that has not looked the path up. */
function fromRoot(typed: string): { path: string } | undefined {
  const parts = typed.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  return /^[/\\~]|^[a-z]:/i.test(typed) || parts.includes("..") ? undefined : { path: parts.join("/") };
}
