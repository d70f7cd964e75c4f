import { defined } from "../../core/objects.js";
import { AGENT_DETAILS, type Agent, decideArchived, decideDescribe, type Profile } from "../agents/index.js";
import type { Memory } from "../memory/index.js";
import type { LoggedPage } from "../pages/index.js";
import { HOOK_SWITCHES, type Settings, thresholdsOf } from "../projects/index.js";
import { type Kudos, OPTIONAL_DETAILS, type Todo, type Work } from "../work/index.js";
import { editOf, grouped, membersOf, move, type Reverser, when, withdrawal } from "./aspects.js";

const memory: Reverser<Memory> = {
  aspects: ({ content, placement, replacement, forgotten, withdrawn, links = [], writers, owner }) => ({
    ...grouped("field", Object.entries(content)),
    ...grouped(
      "link",
      links.map(({ id }) => [id, true]),
    ),
    writer: writers?.text ?? owner,
    placement,
    replacement,
    forgotten: reasonOf(withdrawn ? withdrawn.forgotten : forgotten),
    withdrawn: withdrawn && true,
  }),
  changes(state, wanted, differing) {
    const { replacement, forgotten } = wanted;
    const edit = editOf(wanted, differing);
    const author = edit && "text" in edit.set ? wanted.writer : undefined;
    return [
      ...withdrawal(state, wanted, differing),
      ...when(differing.includes("forgotten") && !forgotten, "memory.unforgotten"),
      ...when(edit, "memory.revised", defined({ ...edit, author })),
      ...move(state, wanted, differing),
      ...when(differing.includes("replacement") && state.replacement, "memory.unsuperseded"),
      ...when(differing.includes("replacement") && replacement, "memory.superseded", { replacement }),
      ...membersOf("link", wanted, differing).map(([other, isLinked]) => ({
        type: isLinked ? "memory.linked" : "memory.unlinked",
        payload: { other },
      })),
      ...when(differing.includes("forgotten") && forgotten, "memory.forgotten", forgotten as object),
    ];
  },
};

const TODO_DETAILS = ["title", "timeZone", ...OPTIONAL_DETAILS] as const;

const work: Reverser<Work & Partial<Omit<Todo, keyof Work> & Omit<Kudos, keyof Work>>> = {
  aspects(state) {
    const { type, status, withdrawn, placement, to, accepted, doneBy, reason, revokedBecause } = state;
    const isTodo = type === "todo";
    return {
      ...grouped("field", isTodo ? TODO_DETAILS.map((name) => [name, state[name]]) : []),
      progress: defined({
        status: withdrawn?.status ?? status,
        ...(isTodo ? { to, accepted, doneBy, reason } : { revokedBecause }),
      }),
      placement,
      withdrawn: withdrawn && true,
    };
  },
  changes(state, wanted, differing) {
    const edit = editOf(wanted, differing);
    // A zone goes with its deadline.
    const clear = edit?.clear.filter((name) => name !== "timeZone");
    return [
      ...withdrawal(state, wanted, differing),
      ...when(edit, "todo.updated", { ...edit, clear }),
      // Also after an edit, which may have asked the assignee anew.
      ...when(edit ?? differing.includes("progress"), `${state.type}.rewound`, wanted.progress as object),
      ...move(state, wanted, differing),
    ];
  },
};

const agent: Reverser<Agent> = {
  aspects: ({ name, description, archived, aliases = [] }) => ({
    ...grouped(
      "alias",
      aliases.map((alias) => [alias, true]),
    ),
    name,
    description,
    archived: archived === true,
  }),
  changes(state, wanted, differing) {
    const aliases = membersOf("alias", wanted, differing);
    const [add, remove] = [true, undefined].map((has) =>
      aliases.filter(([, value]) => value === has).map(([alias]) => alias),
    );
    return [
      ...decideDescribe(
        state,
        wanted,
        AGENT_DETAILS.filter((name) => wanted[name] === undefined),
      ),
      ...when(aliases.length > 0, "agent.aliased", { add, remove }),
      ...decideArchived(state, wanted.archived === true),
    ];
  },
};

const profile: Reverser<Profile> = {
  aspects: ({ entries }) =>
    grouped(
      "line",
      entries.map(({ key, value }) => [key, value]),
    ),
  changes: ({ person }, wanted, differing) =>
    membersOf("line", wanted, differing).map(([key, value]) => ({
      type: value === undefined ? "profile.unset" : "profile.set",
      payload: defined({ person, key, value }),
    })),
};

const settings: Reverser<Settings> = {
  aspects: (state) => ({
    ...grouped(
      "switch",
      state.choices.map(({ name, project, on }) => [JSON.stringify({ name, project }), on]),
    ),
    thresholds: state.thresholds,
  }),
  changes: ({ person }, wanted, differing) => [
    ...membersOf("switch", wanted, differing).map(([which, on]) => {
      const choice = JSON.parse(which) as { name: string };
      const everywhere = wanted[`switch ${JSON.stringify({ name: choice.name })}`];
      const usual = everywhere ?? HOOK_SWITCHES.some((name) => name === choice.name);
      return { type: "settings.switched", payload: { person, ...choice, on: on ?? usual } };
    }),
    ...when(differing.includes("thresholds"), "settings.tuned", {
      person,
      thresholds: { ...thresholdsOf(undefined), ...(wanted.thresholds as object) },
    }),
  ],
};

const page: Reverser<LoggedPage> = {
  aspects: ({ status, text, modifiedAt, checkout }) => ({
    saved: status === "current" ? defined({ text, modifiedAt, checkout }) : undefined,
  }),
  changes: ({ project, name }, { saved }) => [
    saved
      ? { type: "page.saved", payload: { project, name, ...saved, inFile: true } }
      : { type: "page.removed", payload: { project, name } },
  ],
};

/** Councils and reservations can only be withdrawn whole. */
const whole: Reverser<Work> = {
  aspects: ({ withdrawn, status }) => ({
    withdrawn: withdrawn && true,
    progress: withdrawn?.status ?? status,
  }),
  changes: withdrawal,
};

export const REVERSERS: Readonly<Partial<Record<string, Reverser>>> = {
  memory,
  todo: work,
  memo: work,
  kudos: work,
  council: whole,
  reservation: whole,
  agent,
  profile,
  settings,
  page,
};

function reasonOf(forgotten: Memory["forgotten"]): object | undefined {
  return forgotten && defined({ reason: forgotten.reason });
}
