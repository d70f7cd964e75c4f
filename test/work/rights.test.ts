import { join } from "node:path";
import { expect, test } from "vitest";
import { loadOperation, operationNames } from "../../src/app.js";
import { exported, newHome, repository } from "../support/scratch.js";
import { codeOf, newTeam, runner } from "./team.js";

// Each group of five is the Owner, the Participant, a Bystander, the Human and a System actor.
// Y: done. -: not found. F: forbidden. C: claimed by another. S: wrong state. I: invalid.
// A dot is a visibility that such a record cannot have. `remember` supersedes the memory, which
// is refused where its owner could not read the replacement.
const RIGHTS = `
  record     operation          private  direct  personal  workspace  public
                                OPBHS    OPBHS   OPBHS     OPBHS      OPBHS
  memory     get                Y--Y-    YY-Y-   YYYY-     YYYYY      YYYYY
  memory     history            Y--Y-    YY-Y-   YYYY-     YYYYY      YYYYY
  memory     revise:text        Y--Y-    YY-Y-   YYYY-     YYYYF      YYYYF
  memory     revise:project     Y--Y-    YF-Y-   YFFY-     YFFYF      YFFYF
  memory     revert             Y--Y-    YY-Y-   YYYY-     YYYYF      YYYYF
  memory     remember           Y--F-    YF-F-   YYYY-     YYYYF      YYYYF
  memory     forget             Y--Y-    YY-Y-   YYYY-     YYYYF      YYYYF
  memory     reconfirm          Y--Y-    YY-Y-   YYYY-     YYYYF      YYYYF
  memory     reinforce          Y--Y-    YY-Y-   YYYY-     YYYYF      YYYYF
  memory     links              Y--Y-    YY-Y-   YYYY-     YYYYY      YYYYY
  forgotten  unforget           Y--Y-    YY-Y-   YYYY-     YYYYF      YYYYF
  memory     purge              FFFYF    FFFYF   FFFYF     FFFYF      FFFYF
  note       note.revise        Y--Y-    YY-Y-   YYYY-     YYYYF      YYYYF
  note       note.archive       Y--Y-    YY-Y-   YYYY-     YYYYF      YYYYF

  own        get                Y--Y-    Y--Y-   YYYY-     YYYYY      YYYYY
  own        todo.done          Y--Y-    Y--Y-   YFFY-     YFFYF      YFFYF
  assigned   get                YY-Y-    YY-Y-   YYYY-     YYYYY      YYYYY
  assigned   history            YY-Y-    YY-Y-   YYYY-     YYYYY      YYYYY
  assigned   revise:project     YF-Y-    YF-Y-   YFFY-     YFFYF      YFFYF
  assigned   purge              FFFYF    FFFYF   FFFYF     FFFYF      FFFYF
  assigned   todo.accept        FY-F-    FY-F-   FYFF-     FYFFF      FYFFF
  assigned   todo.reject        FY-F-    FY-F-   FYFF-     FYFFF      FYFFF
  assigned   todo.done          FS-S-    FS-S-   FSFS-     FSFSF      FSFSF
  assigned   todo.update        YY-Y-    YY-Y-   YYFY-     YYFYF      YYFYF
  assigned   todo.assign        YF-Y-    YF-Y-   YYFY-     YYFYF      YYFYF
  assigned   todo.cancel        YY-Y-    YY-Y-   YYFY-     YYFYF      YYFYF
  assigned   compact            YY-Y-    YY-Y-   YYFY-     YYFYF      YYFYF
  archived   resurface          YY-Y-    YY-Y-   YYFY-     YYFYF      YYFYF
  canceled   todo.reopen        YY-Y-    YY-Y-   YYFY-     YYFYF      YYFYF
  accepted   todo.claim         FY-F-    FY-F-   FYFF-     FYFFF      FYFFF
  accepted   todo.done          FY-Y-    FY-Y-   FYFY-     FYFYF      FYFYF
  claimed    todo.renew         CY-C-    CY-C-   CYCC-     CYCCC      CYCCC
  claimed    todo.release       FY-Y-    FY-Y-   FYFY-     FYFYF      FYFYF
  pooled     todo.claim         .        .       YYYY-     YYYYF      YYYYF
  pooled     todo.done          .        .       YYYY-     YYYYF      YYYYF
  taken      todo.claim         .        .       CCCC-     CCCCF      CCCCF
  taken      todo.done          .        .       CYCY-     CYCYF      CYCYF
  taken      todo.update        .        .       YYFY-     YYFYF      YYFYF
  taken      todo.cancel        .        .       YFFY-     YFFYF      YFFYF

  memo       get                YY-Y-    YY-Y-   YYYY-     YYYYY      YYYYY
  memo       history            YY-Y-    YY-Y-   YYYY-     YYYYY      YYYYY
  memo       revise:project     YF-Y-    YF-Y-   YFFY-     YFFYF      YFFYF
  memo       purge              FFFYF    FFFYF   FFFYF     FFFYF      FFFYF
  memo       memo.thread        YY-Y-    YY-Y-   YYYY-     YYYYY      YYYYY
  memo       memo.reply         YY-Y-    YY-Y-   YYYY-     YYYYF      YYYYF
  memo       memo.read          FY-F-    FY-F-   FYFF-     FYFFF      FYFFF
  memo       memo.archive       FY-F-    FY-F-   FYFF-     FYFFF      FYFFF

  kudos      get                YY-Y-    YY-Y-   YYYY-     YYYYY      YYYYY
  kudos      history            YY-Y-    YY-Y-   YYYY-     YYYYY      YYYYY
  kudos      revise:project     YF-Y-    YF-Y-   YFFY-     YFFYF      YFFYF
  kudos      purge              FFFYF    FFFYF   FFFYF     FFFYF      FFFYF
  kudos      kudos.acknowledge  FY-F-    FY-F-   FYFF-     FYFFF      FYFFF
  kudos      kudos.revoke       YF-Y-    YF-Y-   YFFY-     YFFYF      YFFYF

  council    get                .        .       YYYY-     YYYYY      YYYYY
  council    history            .        .       YYYY-     YYYYY      YYYYY
  council    revise:project     .        .       YFFY-     YFFYF      YFFYF
  council    purge              .        .       FFFYF     FFFYF      FFFYF
  council    council.add        .        .       YYYY-     YYYYF      YYYYF
  council    council.decide     .        .       YYYY-     YYYYF      YYYYF

  reserved   get                .        .       .         YYYYY      .
  reserved   history            .        .       .         YYYYY      .
  reserved   revise:project     .        .       .         IIIII      .
  reserved   purge              .        .       .         FFFYF      .
  reserved   release            .        .       .         YFFYF      .
`
  .trim()
  .split(/\n+/)
  .map((line) => line.trim().split(/ +/));
const [[, , ...VISIBILITIES], , ...ROWS] = RIGHTS;
const SIGNS = {
  ok: "Y",
  not_found: "-",
  forbidden: "F",
  already_claimed: "C",
  wrong_state: "S",
  invalid_input: "I",
};

function inputFor(action, { id, version: expectVersion }) {
  const inputs = {
    "revise:text": { id, expectVersion, text: "Corrected" },
    "revise:project": { id, expectVersion, global: true },
    revert: { id, expectVersion },
    remember: { supersedes: id, text: `Replaces ${id}` },
    reinforce: { ids: [id] },
    compact: { ids: [id], reason: "Over" },
    "note.revise": { id, expectVersion, body: "Corrected" },
    "todo.update": { id, expectVersion, title: "Corrected" },
    "todo.assign": { id, to: "me" },
    "memo.reply": { id, body: "Thanks" },
    "council.add": { id, kind: "frame", text: "At stake" },
    "council.decide": { id, choice: `Yes to ${id}`, reason: "Cheap", userChose: true },
    "kudos.revoke": { id, reason: "Mistake" },
  };
  return inputs[action] ?? { id };
}

function recordsOf(owner, participant) {
  let made = 0;
  const memory = (visibility, kind) =>
    owner("remember", {
      text: `Fact ${++made}`,
      kind,
      visibility,
      to: visibility === "direct" ? "bob" : null,
    });
  const todo = (visibility, where) => owner("todo.add", { title: "Sweep", visibility, ...where });
  const moved = (from, by, name) => async (visibility) =>
    by(name, { id: (await records[from](visibility)).id });
  const records = {
    memory: (visibility) => memory(visibility, "fact"),
    note: (visibility) => memory(visibility, "note"),
    forgotten: moved("memory", owner, "forget"),
    own: (visibility) => todo(visibility, {}),
    assigned: (visibility) => todo(visibility, { to: "bob" }),
    canceled: moved("assigned", owner, "todo.cancel"),
    archived: async (visibility) =>
      (await owner("compact", { ids: (await records.assigned(visibility)).id, reason: "Over" })).items[0],
    accepted: moved("assigned", participant, "todo.accept"),
    claimed: moved("accepted", participant, "todo.claim"),
    pooled: (visibility) => todo(visibility, { pool: true }),
    taken: moved("pooled", participant, "todo.claim"),
    memo: (visibility) => owner("memo.send", { to: "bob", subject: "Hello", body: "Text", visibility }),
    kudos: (visibility) => owner("kudos.give", { to: "bob", title: "Good", reason: "Fast", visibility }),
    council: (visibility) =>
      owner("convene", { question: "Shard?", personas: "conductor,memory-keeper", visibility }),
    reserved: () => owner("reserve", { paths: [`file${++made}`], reason: "Editing" }),
  };
  return records;
}

test("the table of rights has every operation that takes a record's id", async () => {
  // Who may settle a proposal does not go by visibility, and is tested with pins.
  const names = ["remember", "reinforce", "compact"];
  for (const name of operationNames())
    if ("id" in (await loadOperation(name)).fields && !/^(?:agent|import|proposal)\./.test(name))
      names.push(name);
  expect(new Set(ROWS.map(([, action]) => action.split(":")[0]))).toEqual(new Set(names));
});

test.each(VISIBILITIES)("who may do what to a %s record", async (visibility) => {
  const { home, folder } = newHome();
  const cwd = repository(join(folder, "shop"));
  const actors = ["agent ann", "agent bob", "agent cat", "human user", "system job"].map((who) =>
    runner(home, ...who.split(" "), cwd),
  );
  const [owner, participant, , human] = actors;
  await participant("inbox");
  const records = recordsOf(owner, participant);

  const [found, expected] = [{}, {}];
  for (const [kind, action, ...groups] of ROWS) {
    const [row, name, signs] = [
      `${kind} ${action}`,
      action.split(":")[0],
      groups[VISIBILITIES.indexOf(visibility)],
    ];
    if (signs === ".") continue;
    [found[row], expected[row]] = ["", signs];
    let record;
    for (const actor of actors) {
      record ??= await records[kind](visibility);
      const code = await codeOf(actor(name, inputFor(action, record)));
      found[row] += SIGNS[code] ?? code;
      const { version } = await human("get", { id: record.id });
      if (code !== "ok" && version !== record.version) found[row] += "(but changed it)";
      if (version !== record.version) record = undefined;
      if (code !== "not_found") continue;
      // The same words as for an id that nothing has.
      const refusal = (id) =>
        actor(name, inputFor(action, { ...record, id })).catch((error) =>
          JSON.stringify([error.message, error.details]).replaceAll(id, "ID"),
        );
      if ((await refusal(record.id)) !== (await refusal("7".repeat(26)))) found[row] += "(but gave it away)";
    }
  }
  expect(found).toEqual(expected);
});

test("private and direct records change nothing that a bystander can observe", async () => {
  const { ann, bob, cat, pass } = await newTeam();
  const words = "The deploy key rotates on friday";
  await ann.remember({ text: "The deploy key rotates on monday" });
  const parent = await ann.todos.add({ title: "Rotate the deploy key", pool: true });
  const memo = await ann.memos.send({ to: "bob", subject: "Deploy", body: "Soon", visibility: "workspace" });
  await bob.kudos.give({ to: "ann", title: "Good deploy", reason: "Fast" });
  await bob.todos.add({ title: "Watch the deploy", to: "cat" });
  const observe = async () => ({
    recall: await cat.recall({ query: words, now: "2027-03-02" }),
    advice: await cat.check({ text: words }),
    brief: await cat.brief({ query: words }),
    agents: await cat.agents.list(),
    tally: await cat.kudos.tally(),
    inbox: await cat.inbox(),
    notes: await cat.notes.list(),
    list: await cat.list({ all: true }),
    held: await cat.list({ to: "bob" }),
    changes: await cat.changes(),
    ready: await cat.todos.ready(),
    parent: await cat.get(parent.id),
    byPrefix: await cat.get(parent.id.slice(0, 10)).catch(String),
    thread: await cat.memos.thread(memo.id),
    export: await exported(cat),
    doctor: await cat.doctor(),
    rebuild: await cat.rebuild(),
  });
  pass(1);
  const before = await observe();
  expect([before.recall.hits.length, before.advice.similar.length, before.ready.items.length]).toEqual([
    5, 1, 1,
  ]);

  for (const visibility of ["private", "direct"]) {
    await ann.remember({ text: words, visibility, pin: true, to: visibility === "direct" ? "bob" : null });
    await ann.notes.create({ title: "Deploy", body: words });
    const { id } = await ann.todos.add({ title: words, to: "bob", parent: parent.id, visibility });
    await bob.todos.accept(id);
    await bob.todos.claim(id);
    await ann.handoff({ to: "bob", summary: words, visibility, idempotencyKey: visibility });
    await bob.memos.reply((await ann.memos.send({ to: "bob", subject: "Key", body: words, visibility })).id, {
      body: words,
    });
    await ann.kudos.give({ to: "bob", title: "Deploy key", reason: words, visibility });
  }
  expect(await observe()).toEqual(before);
  const { similar, existing } = await cat.remember({ text: words });
  expect({ similar, existing }).toEqual({ ...before.advice, existing: false });
});

test("a record that others may read does not name one that has become hidden", async () => {
  const { ann, bob, cat } = await newTeam();
  const blocker = await ann.todos.add({ title: "First" });
  const todo = await ann.todos.add({ title: "Second", pool: true, blockedBy: blocker.id });
  const part = await ann.todos.add({ title: "Part" });
  await ann.todos.update(part.id, { parent: blocker.id, expectVersion: 1 });
  const memo = await ann.memos.send({ to: "bob", subject: "Plan", body: "Text" });
  const reply = await bob.memos.reply(memo.id, { body: "Agreed" });
  await ann.revise(blocker.id, { private: true, expectVersion: 1 });
  await bob.revise(reply.id, { visibility: "workspace", expectVersion: 1 });

  const seen = [await exported(cat), await cat.memos.thread(reply.id), await cat.todos.claim(todo.id)];
  for (const { id } of [todo, part, reply]) seen.push(await cat.get(id, { version: 1 }), await cat.get(id));
  expect(JSON.stringify(seen)).not.toMatch(new RegExp(`${blocker.id}|${memo.id}`));
});
