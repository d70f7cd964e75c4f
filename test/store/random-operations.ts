import * as fc from "fast-check";
import { all, ann, bob, event, file, LONG } from "./contract.js";

// Operations on a store, and everything that can be read of it afterwards.

const IDS = ["A", "AB", "a", "B0123456789", "é", "Z\ud800"];
const TERMS = [
  "w",
  "wide",
  "wider",
  "W",
  "é",
  "🐦",
  "\uffff",
  'a\\b"{,}',
  "NULL",
  "x\udc00",
  "nul\0l",
  `${LONG}a`,
  `${LONG}b`,
];
const KEYS = ["k", "K", "", "k\0ey", "\ud800", `${LONG}a`, `${LONG}b`];
const SPACE = { model: "m", dimensions: 12 };

const one = (values) => fc.constantFrom(...values);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const [id, key, time] = [one(IDS), one(KEYS), one([0, 1, 2, 8e15])];

const entry = fc.record({
  at: time,
  status: one(["open", "done"]),
  pinned: fc.boolean(),
  due: maybe(time),
  rank: maybe(time),
  until: maybe(time),
  parent: maybe(key),
  digest: maybe(key),
  successor: maybe(key),
  slot: maybe(fc.record({ name: key, position: one(["1", "B", "a"]) })),
  facet: one([{}, {}, { kind: "k\0" }, { project: LONG }, { audience: ["agent:bob"] }]),
  traits: fc.nat(7),
  words: fc.dictionary(one(TERMS), one([1, 2, 300]), { minKeys: 1 }),
  search: fc.option(fc.record({ thread: maybe(key), until: maybe(time) })),
});

const step = (name, ...values) => fc.tuple(fc.constant(name), ...values);
export const steps = fc.array(
  fc.oneof(
    { weight: 8, arbitrary: step("file", id, entry, fc.boolean()) },
    { weight: 3, arbitrary: step("embed", id, fc.array(fc.nat(99), { maxLength: 2 })) },
    { weight: 2, arbitrary: step("remove", id) },
    step("receipt", id, key, fc.boolean()),
    step("note", id, key),
    step("blank", id),
    step("search"),
    step("upkeep", one(["reset", "space", "no space"])),
  ),
  { minLength: 1, maxLength: 12 },
);

function vectorOf(seed) {
  const values = Float32Array.from({ length: SPACE.dimensions }, (_, at) =>
    Math.sin(seed * 7919 * (at + 1) ** 2 + 1),
  );
  return values.map((value) => value / Math.hypot(...values));
}

export const STEPS = {
  async file(transaction, record, fields, keepsWords) {
    const known = keepsWords && (await transaction.record(record));
    const hasWords =
      known && (await transaction.corpus({ ...all, reader: bob, ended: true })).lengths[known.number];
    await file(transaction, record, hasWords ? { ...fields, words: undefined } : fields);
  },
  async embed(transaction, record, seeds) {
    if (!(await transaction.vectorSpace())) await transaction.resetVectors(SPACE);
    const known = await transaction.record(record);
    if (known && (await transaction.corpus(all)).lengths[known.number])
      await transaction.putVectors(known, `of ${record}`, seeds.map(vectorOf));
  },
  remove: (transaction, record) => transaction.remove(record),
  async receipt(transaction, record, text, readsFirst) {
    const { sequence: last } = await transaction.head();
    const sequence = await transaction.append(
      event(last + 1, { record, type: "thing.noted", payload: { text } }),
    );
    if (readsFirst) await transaction.eventsOf(record);
    await transaction.attachReceipt(sequence, { key: text, request: "r", result: [text] });
  },
  async note(transaction, record, text) {
    await transaction.putUsage(record, { count: text.length, last: 0, with: { [text]: [1, 2] } });
    await transaction.putSetting(text, { record, text });
  },
  blank: (transaction, record) => transaction.blank(record, "thing.noted"),
  search: (transaction) => transaction.corpus(all),
  upkeep: (transaction, what) =>
    what === "reset"
      ? transaction.resetIndexes(1).then(() => transaction.relinkVectors())
      : transaction.resetVectors(what === "space" ? SPACE : undefined),
};

const QUERIES = [
  {},
  { statuses: ["open"], reader: bob },
  { kinds: ["k\0"] },
  { pinned: true },
  { dueBy: 1.5 },
  { dueBy: Infinity, after: { place: 1, number: 2 } },
  { ranked: true, freeAt: 1 },
  { ranked: true, after: { place: 1, number: 2 } },
  { liveAt: 1 },
  { after: { place: 2, number: 1e21 } },
  ...["A", "0123456789", "A\0", "Z\ud800", LONG].map((idLike) => ({ idLike })),
  ...KEYS.flatMap((text) => [{ parent: text }, { digest: text }, { successor: text }]),
];
const FILTERS = [{}, { reader: bob, ended: true }, { asOf: 1, without: [2] }, { required: ["w"] }];
const each = (values, read) => Promise.all(values.map(read));

async function rankingInputs(snapshot, filter) {
  const corpus = await snapshot.corpus({ ...all, ...filter });
  // Threads may be numbered otherwise, and the arrays may have other room to grow.
  const documents = [...corpus.lengths.keys()].filter((document) => corpus.lengths[document]);
  const prefixes = ["w", "x", "nu", "nul\0", LONG, LONG.slice(0, 256)];
  const {
    count,
    meanLength,
    meanThreadLength,
    lengths,
    times,
    traits,
    previous,
    next,
    threads,
    threadLengths,
  } = corpus;
  return {
    sizes: [count, meanLength, meanThreadLength],
    documents: documents.map((at) => [
      at,
      lengths[at],
      times[at],
      traits[at],
      previous[at],
      next[at],
      threadLengths[threads[at]],
    ]),
    records: await snapshot.documents(documents.toReversed()),
    // An estimate may leave postings in a cache, so both orders are tried.
    estimates: await each(TERMS.slice(0, 5), corpus.estimate),
    postings: await each(TERMS, corpus.postings),
    moreEstimates: await each(TERMS.slice(5), corpus.estimate),
    completions: await each(prefixes, corpus.completions),
    starts: await each(prefixes, corpus.hasTermsFrom),
    anyOf: await corpus.anyOf([...TERMS, "w"]),
    unembedded: await corpus.unembedded(2),
    nearest: Object.fromEntries(
      [...(await corpus.nearest(vectorOf(1), 9))].map(([at, cosine]) => [at, cosine.toFixed(3)]),
    ),
  };
}

export async function everything(snapshot) {
  const { workspace, origin, ...head } = await snapshot.head();
  const lookups = [...IDS, "A\0B", LONG];
  const filters = [];
  for (const filter of FILTERS) filters.push(await rankingInputs(snapshot, filter));
  return {
    head,
    filters,
    types: await snapshot.eventTypes(),
    // As text, because an export must have its fields in the same order.
    events: JSON.stringify(await each([0, 1.5, 1e21], (after) => snapshot.events(after, 99))),
    eventsOf: await each(lookups, (record) => snapshot.eventsOf(record)),
    sequences: await snapshot.sequencesOf(["E1", "E2\0", LONG]),
    withEvents: await snapshot.recordsWithEvents(lookups),
    receipts: await each(KEYS, (text) => snapshot.receipt(ann.actor, text)),
    changes: await snapshot.changes(all, 1, 5, ["thing.noted"]),
    last: [await snapshot.watermark(all), await snapshot.lastWrite(all, ann.actor)],
    changed: await snapshot.facetsChangedAfter(0),
    record: await each(lookups, (record) => snapshot.record(record)),
    records: await each(QUERIES, (query) => snapshot.records({ ...all, ...query }, 3)),
    counts: await each(QUERIES, (query) => snapshot.count({ ...all, ...query })),
    neighbours: await each(KEYS, (name) => snapshot.neighbours({ name, position: "B" })),
    usage: await snapshot.usage(lookups),
    settings: await each(KEYS, (name) => snapshot.setting(name)),
    space: await snapshot.vectorSpace(),
    vectors: await each(IDS, (record) => snapshot.vectorsOf(`of ${record}`)),
    census: await snapshot.census(),
  };
}
