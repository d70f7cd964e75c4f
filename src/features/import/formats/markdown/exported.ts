import { ACTOR_KINDS, LOCAL_HUMAN } from "../../../../core/actors.js";
import { defined } from "../../../../core/objects.js";
import { quote } from "../../../../core/text.js";
import { VISIBILITIES } from "../../../../core/visibility.js";
import { OPTIONAL_FIELDS } from "../../../memory/index.js";
import { OPTIONAL_DETAILS } from "../../../work/index.js";
import type { Entry, ImportedRecord, Party } from "../entry.js";
import { startOf } from "../files.js";
import type { Source } from "../source.js";
import { valuesOf } from "./front-matter.js";
import { linksIn } from "./lines.js";
import type { Note } from "./note.js";
import { ignored } from "./notebook.js";
import { SEAL, SEAL_VERSION, sealedId } from "./seal.js";

const LISTS = ["tags", "people", "constraints", "evidence"];
/** They name files of another machine or other records, or would get into every brief. */
const NOT_TAKEN = ["pin", "files", "blockedBy", "parent", "memories"];
const TODO_ENDS = ["rejected", "done", "canceled", "archived"] as const;
const START_BYTES = 256;

/** A note that `export --format markdown` wrote comes back as the record that it was. Nothing for any other note. */
export async function exportedEntries(note: Note, source: Source): Promise<Entry[] | undefined> {
  const one = (name: string): string | undefined => valuesOf(note.properties, name.toLowerCase())[0];
  const [version, id, place] = [/^(v\d+)-/.exec(one(SEAL) ?? "")?.[1], one("id"), note.file.name];
  if (version === undefined || id === undefined) return undefined;
  if (version !== SEAL_VERSION)
    return [
      {
        type: "unreadable",
        place,
        problem: `It was exported in the form ${quote(version)}. Update Rookery.`,
      },
    ];
  if (one("type") === "reservation") return [ignored(place, "A reservation holds only where it was made.")];

  const linked = async (name: string): Promise<unknown[]> => {
    const keys = [];
    for (const target of linksIn(valuesOf(note.properties, name.toLowerCase()).join(" "))) {
      const file =
        source.file(`${target}.md`) ?? source.file(place.replace(/[^/]*\/?[^/]*$/, () => `${target}.md`));
      const other = file && sealedId(await startOf(file, START_BYTES));
      if (other) keys.push(keyOf(other));
    }
    return keys;
  };
  const record = await recordOf(note, one, linked);
  const project = one("project");
  const links = record.type === "memory" ? await linked("links") : [];
  return [
    defined({
      ...record,
      place,
      key: keyOf(id),
      formerId: id,
      author: partyOf(one("author")),
      at: note.at,
      project: project === undefined ? undefined : { name: project },
      visibility: VISIBILITIES.find((visibility) => visibility === one("visibility")),
    }) as Entry,
    ...links.map((other): Entry => ({ type: "link", place, keys: [keyOf(id), other] })),
  ];
}

type Unkeyed<Of> = Of extends unknown ? Omit<Of, "key"> : never;

async function recordOf(
  note: Note,
  one: (name: string) => string | undefined,
  linked: (name: string) => Promise<unknown[]>,
): Promise<Unkeyed<ImportedRecord>> {
  const body = note.body.replace(/^\n|\n$/g, "");
  const text = one("fenced") === "true" ? body.replace(/^(`{3,})(?!`).*\n([^]*)\n\1$/, "$2") : body;
  const fields = (...names: string[]): object => ({
    ...Object.fromEntries(
      names
        .filter((name) => !NOT_TAKEN.includes(name))
        .map((name) => [name, LISTS.includes(name) ? valuesOf(note.properties, name) : one(name)]),
    ),
    tags: valuesOf(note.properties, one("storedTags") === undefined ? "tags" : "storedtags"),
  });
  const [status, to, at] = [one("status"), partyOf(one("to")), one("updated")];
  switch (one("type")) {
    case "todo": {
      // A zone that is only an offset follows from the deadline.
      const timeZone = /^UTC[+-]/.test(one("timeZone") ?? "") ? undefined : one("timeZone");
      const end = TODO_ENDS.find((type) => type === status);
      return {
        type: "todo",
        fields: { ...fields("title", ...OPTIONAL_DETAILS), timeZone, description: text },
        to,
        accepted: status !== "assigned" && status !== "rejected",
        blockedBy: await linked("blockedBy"),
        parent: (await linked("parent"))[0],
        steps: end && [{ type: end, at, note: one(end === "done" ? "outcome" : "reason") }],
      };
    }
    case "memo":
      return {
        type: "memo",
        fields: { ...fields("title"), body: text },
        to: to ?? { kind: "human" },
        replyTo: (await linked("thread"))[0],
        steps: status === "read" || status === "archived" ? [{ type: status, at, by: to }] : [],
      };
    case "kudos":
      return {
        type: "kudos",
        fields: { ...fields("title", "evidence"), reason: text },
        to: to ?? { kind: "human" },
        steps: [
          ...(status === "acknowledged" ? [{ type: status, at, by: to } as const] : []),
          ...(status === "revoked" ? [{ type: status, at, reason: one("revokedBecause") } as const] : []),
        ],
      };
    case "council":
      return { type: "memory", fields: { ...fields("title"), kind: "note", text: text || one("title") } };
    default: {
      // The later value of a key retires the earlier by itself.
      const isReplaced = status === "superseded" && (one("key") === undefined || !one("supersededBy"));
      const [key] = isReplaced ? await linked("supersededBy") : [];
      return {
        type: "memory",
        fields: { ...fields("kind", ...OPTIONAL_FIELDS), text },
        steps: isReplaced ? [{ type: "superseded", key, at: one("supersededAt") }] : [],
      };
    }
  }
}

function keyOf(id: string): unknown {
  return [SEAL, id];
}

/** From `agent:codex`. No id here can hold the @ of a teammate's. */
function partyOf(text = ""): Party | undefined {
  const [kind, id] = [
    ACTOR_KINDS.find((one) => text.startsWith(`${one}:`)),
    text.slice(text.indexOf(":") + 1),
  ];
  return kind && (kind === "human" && id === LOCAL_HUMAN.id ? { kind } : { kind, id: id.replace("@", "-") });
}
