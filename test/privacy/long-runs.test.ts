import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { normalized } from "../../src/core/text.js";
import { sampleFile } from "../import/support.js";
import { newProject } from "../support/project.js";

const MARKS = `a${"\u0323\u0301".repeat(20_000)}`;

test("no long run of marks is ever sorted whole, and the text stays as it is", async () => {
  const { rookery } = await newProject();
  const spy = vi.spyOn(String.prototype, "normalize");
  onTestFinished(() => spy.mockRestore());
  const text = `Zebulon ${MARKS} ${"\uff9e\u0301".repeat(1000)}`;
  const { id } = await rookery.remember({ text });
  await rookery.pages.write("marks", `## ${MARKS}\n${text}`);
  await rookery.import(sampleFile("a.md", `## ${MARKS}\nSee [[${MARKS}]]`));
  expect((await rookery.recall({ query: text })).hits.map((hit) => hit.id)).toContain(id);
  expect(await rookery.get(id)).toMatchObject({ text });

  const runs = spy.mock.contexts.flatMap((sorted) => String(sorted).match(/[\u0323\u0301\uff9e]+/g) ?? []);
  expect(runs.reduce((most, run) => Math.max(most, run.length), 0)).toBe(30);
});

test("any other text is normalised as usual", () => {
  const forms = fc.constantFrom<"NFC" | "NFD" | "NFKC">("NFC", "NFD", "NFKC");
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", maxLength: 200 }), forms, (text, form) => {
      expect(normalized(text, form)).toBe(text.normalize(form));
    }),
  );
});

test("a heading that is too long for a label stays in the text", async () => {
  const { rookery } = await newProject();
  await rookery.import(
    sampleFile("a.md", `# ${"long ".repeat(500)}Zebulon\n## Below\nSome words of its own`),
  );
  expect((await rookery.recall({ query: "Zebulon" })).hits).toHaveLength(1);
});
