import { hasCode } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { isPlainObject } from "../../core/objects.js";
import type { RemoteRules } from "../../engine/remote.js";
import type { Ports, Scope } from "../../engine/workplace.js";
import { IN_A_HURRY_MS } from "../../features/memory/anchors/state.js";
import { isPageName, named, STATE } from "../../features/pages/rules/page.js";
import type { Folder } from "../../machine/folder.js";
import type { Place, SentFolder } from "../api/place.js";
import type { Wanted } from "../api/protocol.js";

// What a call tells a server of this machine.

export async function describePlace(
  scope: Scope,
  ports: Ports,
  rules: RemoteRules,
  input: Record<string, unknown>,
): Promise<Place> {
  const checkout = scope.checkout();
  const folder = checkout?.pages();
  return {
    timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
    folder: rules.sendsFolder && !checkout?.hasGit ? scope.absolute(".") : undefined,
    source: scope.source(),
    worker: scope.worker(),
    project: checkout && {
      name: checkout.name,
      marks: await checkout.marks(),
      untrusted: checkout.untrusted(),
      pageFolder: folder && {
        path: folder.path,
        checkout: folder.checkout,
        exists: folder.exists,
        needsConsent: folder.needsConsent,
      },
    },
    revoked: ports.checkouts.revoked(),
    neighbours: await neighboursOf(scope, rules, input),
    files: await filesIn(scope, rules, input),
  };
}

/** The parts that the server has asked for. Only a call that anchors a memory anew tells it a file's new hash. */
export async function describeMore(
  scope: Scope,
  rules: RemoteRules,
  place: Place,
  { needs, anchors = [] }: Wanted,
): Promise<Place> {
  const more = { ...place };
  const checkout = scope.checkout();
  if (checkout && needs.includes("pages")) more.pages = pagesIn(checkout.pages().read());
  if (checkout && needs.includes("survey")) more.survey = await checkout.survey();
  if (checkout && needs.includes("git")) {
    const state = checkout.pages().exists ? named(checkout.pages().read().files, STATE) : undefined;
    more.git = {
      tracked: await checkout.tracking(),
      commitsAfterState: state ? await checkout.commitsAfter(state.modifiedAt) : 0,
    };
  }
  if (needs.includes("personas")) {
    const { home, project } = await scope.personaFolders();
    more.personas = { home: await personasIn(home), project: project && (await personasIn(project)) };
  }
  if (needs.includes("anchors")) {
    const check = await scope.anchorCheck(rules.hurried ? IN_A_HURRY_MS : undefined);
    const checked = [...(place.anchors ?? [])];
    for (const anchor of anchors) {
      const now = await check(anchor);
      checked.push({ anchor, now: now && { ...now, hash: rules.sendsHashes ? now.hash : undefined } });
    }
    more.anchors = checked;
  }
  return more;
}

function pagesIn({ files, skipped }: NonNullable<Place["pages"]>): Place["pages"] {
  const odd = files.filter(({ name }) => !isPageName(name));
  return {
    files: files.filter((file) => !odd.includes(file)),
    skipped: [
      ...skipped,
      ...odd.map(({ name }) => ({ name, reason: "has a name that a server does not take. Rename it." })),
    ],
  };
}

async function neighboursOf(
  own: Scope,
  rules: RemoteRules,
  input: Record<string, unknown>,
): Promise<Place["neighbours"]> {
  const described = [];
  for (const { scope, standsIn, encloses } of own.neighbours()) {
    const marks = await scope.checkout()?.marks();
    const files = rules.looksUpFiles ? await filesIn(scope, rules, input) : undefined;
    if (marks) described.push({ marks, untrusted: scope.checkout()?.untrusted(), standsIn, encloses, files });
  }
  return described.length > 0 ? described : undefined;
}

async function filesIn(
  scope: Scope,
  rules: RemoteRules,
  input: Record<string, unknown>,
): Promise<Place["files"]> {
  const entries = Array.isArray(input.entries) ? input.entries.filter(isPlainObject) : [input];
  const listed = (field: string): string[] => [
    ...new Set(entries.flatMap((entry) => (entry[field] ?? []) as string[])),
  ];
  const files = [];
  for (const typed of listed("files"))
    files.push(
      rules.looksUpFiles
        ? { typed, paths: scope.anchorPaths(typed) }
        : { typed, anchor: await scope.anchor(typed) },
    );
  for (const typed of listed("paths")) files.push({ typed, inProject: scope.inProject(typed) });
  return files.length > 0 ? files : undefined;
}

async function personasIn(folder: Folder): Promise<SentFolder> {
  const [{ BUILT_IN }, { INSTALLED }, { resourcesOf }, { personaFiles }] = await Promise.all([
    import("../../features/personas/rules/built-in.js"),
    import("../../features/personas/rules/layout.js"),
    import("../../features/personas/rules/resources.js"),
    import("../../features/personas/catalog.js"),
  ]);
  const files = personaFiles(folder)
    .slice(0, LIMITS.personas.count)
    .flatMap((name) => {
      try {
        return [{ name, text: folder.text(name, LIMITS.personas.bytes) }];
      } catch (error) {
        // `persona check` names it.
        if (hasCode(error, "invalid_input", "not_found")) return [];
        throw error;
      }
    });
  const others = [
    ...[...BUILT_IN.keys()].map((name) => INSTALLED + name),
    ...files.flatMap(({ text }) =>
      resourcesOf(text)
        .slice(0, LIMITS.personas.resources)
        .map(({ name }) => name),
    ),
  ];
  return { path: folder.path, files, present: others.filter(folder.has) };
}
