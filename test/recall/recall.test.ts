import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { newHome, repository, texts } from "../support/scratch.js";

async function holding(entries) {
  const rookery = await newHome().human();
  await rookery.rememberMany(entries.map((entry) => (typeof entry === "string" ? { text: entry } : entry)));
  return rookery;
}

describe("a query is plain text", () => {
  const FINDS = {
    "Ticket TKT-4821 is about logins": ["TKT-4821", "tkt-4821", "4821"],
    "Ticket TKT-4822 is about invoices": ["TKT-4822"],
    "Refresh happens in src/auth/token.ts": ["src/auth/token.ts", "auth/token.ts", "token.ts"],
    "Signing happens in src/token/auth.ts": ["src/token/auth.ts"],
    "The proxy can't stream": ["can't", "can’t"],
    "We pinned v2.7.1": ["v2.7.1", "2.7.1"],
    "ECONNREFUSED on startup means that Redis is not running, so start it with compose": [
      "Error: connect ECONNREFUSED 127.0.0.1:6379",
    ],
    "We dropped v2.1.7": ["v2.1.7"],
    "Pool::acquire may hang": ["Pool::acquire", "acquire"],
    "Do NOT retry OR you double-charge": ["NOT retry OR", "(retry AND"],
    'Escape a " with care': ['"'],
    "Use * for every host": ["*"],
    "The engine is in C++": ["C++"],
    "The editor is in C#": ["c#"],
    "Push with --force-with-lease": ["--force-with-lease", "lease"],
    "Call getUserById first": ["getUserById", "getuserbyid", "get_user_by_id", "get user by id"],
    "The column is account_ref": ["account_ref", "accountRef", "ref"],
    "Staging listens on 6432": ["which port did we pick for staging last time?", "listening"],
    "She bought three bicycles": ["who buys a bicycle"],
    "Kubernetes runs the fleet": ["kube", "kubernet", "flee"],
    "Releases get a 🚀": ["🚀"],
    "To be or not to be": ["to be or not to be"],
    发布前先运行lint检查: ["发布", "lint", "ＬＩＮＴ", "检"],
    本番の設定を変えた: ["設定"],
    "сервер очереди": ["очереди", "ОЧЕРЕДЬ"],
    "A configuração mudou": ["configuracao", "CONFIGURAÇÃO", "configurac\u0327a\u0303o"],
    "Die Straße in Łódź": ["strasse", "lodz"],
    ฐานข้อมูลอยู่ที่กรุงเทพ: ["ข้อมูล"],
    "데이터베이스를 옮겼다": ["데이터베이스"],
    "सर्वर बंद है": ["सर्वर"],
  };

  test("each finds the memory that holds it first", async () => {
    const rookery = await holding(Object.keys(FINDS));
    for (const [text, queries] of Object.entries(FINDS)) {
      for (const query of queries) expect([query, (await texts(rookery, query))[0]]).toEqual([query, text]);
    }
    for (const query of ["", "  ", "what is the zeppelin?"]) expect(await texts(rookery, query)).toEqual([]);
  });

  test("a 20 KB stack trace finds the memory of its error", async () => {
    const rookery = await holding([
      ...Object.keys(FINDS),
      "ERR_POOL_DRAINED means the worker leaked a connection",
    ]);
    const frames = Array.from(
      { length: 400 },
      (_, n) => `    at handler${n} (/srv/lib/module${n}/file${n}.js:${n}:7)`,
    );
    expect((await texts(rookery, `Error: ERR_POOL_DRAINED\n${frames.join("\n")}`))[0]).toContain("leaked");
  });

  test("any string is safe to ask, and finds itself if it has a visible character", async () => {
    const rookery = await holding([]);
    const pieces = fc.oneof(
      fc.string({ unit: "binary", maxLength: 6 }),
      fc.string({ maxLength: 8 }),
      fc.constantFrom("\0", "\ud800", " in May ", "の", "ก"),
    );
    const property = fc.asyncProperty(fc.array(pieces, { maxLength: 6 }), async (parts) => {
      const text = parts.join("");
      if (text.trim() !== "") await rookery.remember({ text, tags: [text], key: "only one is current" });
      const found = await texts(rookery, text);
      expect(found.includes(text) || !/[!-~]/.test(text)).toBe(true);
    });
    await fc.assert(property, { numRuns: 200 });
    expect(await rookery.doctor()).toMatchObject({ ok: true });
  });
});

test("300 strong matches that are superseded or elsewhere do not crowd out a weak one", async () => {
  const { human, folder } = newHome();
  const [here, elsewhere] = await Promise.all(
    ["here", "elsewhere"].map((name) => human({ cwd: repository(join(folder, name)) })),
  );
  const strong = Array.from({ length: 150 }, (_, n) => ({ text: `redis cache eviction ${n}`, key: "k" }));
  await elsewhere.rememberMany(strong.map(({ text }) => ({ text })));
  await here.rememberMany([
    { text: "Long ago someone mentioned a cache in passing" },
    ...strong,
    { text: "nothing", key: "k" },
  ]);
  for (const limit of [1, 10]) {
    expect(await texts(here, "redis cache eviction", { limit })).toEqual([
      "Long ago someone mentioned a cache in passing",
    ]);
  }
});

test("a smaller limit gives the start of a larger one", async () => {
  const words = fc
    .array(fc.constantFrom(..."port cache is uses not redis web 1 2 3".split(" ")), {
      minLength: 1,
      maxLength: 6,
    })
    .map((all) => all.join(" "));
  const rookery = await holding(
    fc.sample(words, 150).map((text, n) => ({ text, thread: n % 3 ? `t${n % 7}` : null })),
  );
  const property = fc.asyncProperty(words, fc.integer({ min: 1, max: 40 }), async (query, limit) => {
    const { hits } = await rookery.recall({ query, limit: 100 });
    expect((await rookery.recall({ query, limit })).hits).toEqual(hits.slice(0, limit));
  });
  await fc.assert(property, { numRuns: 60 });
});

test("filters", async () => {
  const { agent } = newHome();
  const [ann, bob] = [await agent("ann"), await agent("bob")];
  await ann.remember({
    text: "item a",
    kind: "lesson",
    tags: "CI,db",
    people: "Zoë Park",
    at: "2026-01-31T23:00:00Z",
  });
  await bob.remember({ text: "item b mentions ci and Zoe", tags: "db,ci-cd", at: "2026-02-01" });
  const [a, b] = ["item a", "item b mentions ci and Zoe"];
  const cases = [
    [{ agent: "bob" }, [b]],
    [{ kind: "lesson" }, [a]],
    [{ tags: "ci" }, [a]],
    [{ tags: "db,ci-cd" }, [b]],
    [{ people: "zoe" }, [a]],
    [{ since: "2026-02-01" }, [b]],
    [{ until: "2026-01-31" }, [a]],
    [{ agent: "ann", since: "2026-02-01" }, []],
  ] as const;
  for (const [filter, expected] of cases)
    expect([filter, await texts(bob, "item", filter)]).toEqual([filter, expected]);
  await expect(bob.recall({ query: "item", agent: "anne" })).rejects.toThrow('Did you mean "ann"');
});

test("a hit says why, and a long text gives its best passage", async () => {
  const padding = "Nothing of note happens in this sentence about the server. ".repeat(200);
  const rookery = await holding([
    `${padding}The server's backup key is in the blue drawer. ${padding}`,
    `${"あ".repeat(9000)}鍵の場所${"い".repeat(9000)}`,
  ]);
  const [hit] = (await rookery.recall({ query: "where is the server backup key?" })).hits;
  expect(hit).toMatchObject({
    truncated: true,
    text: expect.stringMatching(/^….*blue drawer.*…$/),
    why: expect.stringMatching(/^matched .*backup/),
  });
  expect(hit.text.length).toBeLessThanOrEqual(1000);
  expect((await texts(rookery, "場所"))[0]).toContain("鍵の場所");
});

describe("statements that disagree", () => {
  const entries = [
    { text: "The release manager is the person who wrote the last changelog", at: "2026-02-01" },
    { text: "The release manager is Kim", at: "2026-01-01" },
  ];

  test("the later ranks first and both are marked", async () => {
    const rookery = await holding(entries);
    const { hits } = await rookery.recall({ query: "who is the release manager?" });
    expect(hits).toMatchObject([
      {
        text: entries[0].text,
        conflicts: [hits[1].id],
        why: expect.stringContaining("conflict with the earlier"),
      },
      {
        text: entries[1].text,
        conflicts: [hits[0].id],
        why: expect.stringContaining("conflict with the later"),
      },
    ]);
    expect(await texts(rookery, "release manager", { limit: 1 })).toEqual([entries[0].text]);
  });

  test("a query that names the older value finds it first, still marked", async () => {
    const [hit] = (await (await holding(entries)).recall({ query: "is Kim the release manager?" })).hits;
    expect(hit).toMatchObject({ text: entries[1].text, conflicts: [expect.any(String)] });
  });
});

describe("signals", () => {
  test("confidence and age break a tie, but never lift a weak match over a strong one", async () => {
    const rookery = await holding([
      { text: "rotate signing keys quarterly", at: "2019-01-01", confidence: "low" },
      { text: "keys hang by the door", pin: true, confidence: "high" },
      { text: "alpha sure", confidence: "high" },
      { text: "alpha guess", confidence: "low" },
      { text: "beta young" },
      { text: "beta aged", at: "2019-01-01" },
    ]);
    expect((await texts(rookery, "signing keys"))[0]).toBe("rotate signing keys quarterly");
    expect([(await texts(rookery, "alpha"))[0], (await texts(rookery, "beta"))[0]]).toEqual([
      "alpha sure",
      "beta young",
    ]);
  });

  test("a short answer is found through the question before it", async () => {
    const rookery = await holding([
      { text: "Which font did you settle on?", thread: "a", kind: "turn" },
      { text: "Unrelated", thread: "b", kind: "turn" },
      { text: "Garamond!", thread: "a", kind: "turn" },
    ]);
    expect((await rookery.recall({ query: "font" })).hits).toMatchObject([
      {},
      { text: "Garamond!", why: "next to a match in its thread" },
    ]);
  });

  test("a person named in the query lifts what they said", async () => {
    const rookery = await holding([
      { text: "Kim: I adopted a rather elderly greyhound", people: ["Kim"] },
      { text: "Lee: Kim, I adopted a cat", people: ["Lee"] },
    ]);
    expect((await texts(rookery, "what did Kim adopt?"))[0]).toContain("greyhound");
  });

  test.each([
    ["outage last week", "2026-06-03"],
    ["the outage in March", "2026-03-20"],
    ["outage in December", "2025-12-24"],
    ["outage on 2026-03-20", "2026-03-20"],
    ["outage two months ago", "2026-04-12"],
    ["what happened yesterday?", "2026-06-09"],
    ["an outage that may last for two weeks", "2026-08-01"],
  ])("%s is dated from now, which filters nothing", async (query, day) => {
    const days = [
      "2025-12-24",
      "2026-03-20",
      "2026-04-12",
      "2026-05-05",
      "2026-06-03",
      "2026-06-09",
      "2026-06-24",
      "2026-08-01",
    ];
    const rookery = await holding(days.map((at) => ({ text: "An outage", at })));
    expect((await rookery.recall({ query, now: "2026-06-10T12:00:00Z" })).hits[0].at.slice(0, 10)).toBe(day);
  });

  test("a weaker match that names what the best one names comes before other weak matches", async () => {
    const rookery = await holding([
      "Zanzibar fails with error E4821",
      "Zanzibar is owned by payments",
      "Quokka is owned by search",
    ]);
    expect((await texts(rookery, "who owns the thing with error E4821?"))[1]).toContain("payments");
  });
});

test("confident recall is silent on weak matches, and never shows a turn", async () => {
  const rookery = await holding([
    "Staging listens on port 6432",
    { text: "which port is staging on", kind: "turn" },
    "Lunch is at noon",
  ]);
  expect(await texts(rookery, "staging port", { confident: true })).toEqual(["Staging listens on port 6432"]);
  expect(await texts(rookery, "port it", { confident: true })).toEqual([]);
  expect(await texts(rookery, "sail the ferry into the port of Dover", { confident: true })).toEqual([]);
  expect(await texts(rookery, "staging port", { reinforce: false })).toHaveLength(2);
});
