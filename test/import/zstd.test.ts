import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { startOf, textOf } from "../../src/features/import/formats/files.js";
import { newHome, texts } from "../support/scratch.js";
import { sample, sampleFile, withSource } from "./support.js";

/** A rollout of Codex's with two messages, as the `zstd` command packs it. */
const ROLLOUT = Buffer.from(
  "KLUv/QRYfQYAEs4qIVBpnAOlL/4iPUQkHrORkyYAOWAGKfMqRC8RH5xGpjehB4YYF/EHRs1PQYpmXjvVzJjVsYgfWGYZBbRJI/iWhbZBiy3kJATXp/fCNtIMdMxA327bvYOnL8vM9au85emLoJi3tW2GLLsHeZf0gsw8ZGqmCqTiSAMgjYBEJq6HTTVvY/3HEOPhSxiRsLwGcf1qDp5+GH39Yn/0Sz3FUfDpqrch7jHm5esXOv0nCwAIm0tlxNWZN3JGuYN0RzPEURFfTss7LAPakK+ybzgDjXUdSg==",
  "base64",
);
const unpacked = (bytes) => withSource(sampleFile("a.zst", bytes), ({ only }) => textOf(only));

/** Each block stands for 128 KiB of one letter. The window is 2 to the power of `window`. */
function frameOf(blocks, window = 17) {
  const block = (isLast) => [2 + Number(isLast), 0, 0x10, 0x61];
  const rest = Array.from({ length: blocks }, (_, index) => block(index === blocks - 1)).flat();
  return Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (window - 10) << 3, ...rest]);
}

test("Codex's packed transcripts are discovered and read, and once only beside their plain form", async () => {
  const { folder, json, env, human } = newHome();
  const sessions = join(folder, ".codex", "sessions");
  sample({ "2026/rollout-1.jsonl.zst": ROLLOUT }, sessions);
  const { items } = json(["import", "--discover"], { env: { ...env, HOME: folder } });
  expect(items).toMatchObject([{ format: "codex", path: sessions }]);
  const rookery = await human();
  expect(await rookery.import(sessions)).toMatchObject({ format: "codex", imported: 2 });
  expect(await texts(rookery, "lost messages", { kind: "turn" })).toContain("The queue lost messages.");
  sample(
    { "2026/rollout-1.jsonl": await unpacked(ROLLOUT), "2026/rollout-2.jsonl.zst": "not packed" },
    sessions,
  );
  expect(await rookery.import(sessions)).toMatchObject({
    imported: 0,
    present: 4,
    reasons: [expect.stringContaining("rollout-2")],
  });
});

test("frames follow each other, and a file that is cut short says so", async () => {
  expect(await unpacked(Buffer.concat([ROLLOUT, frameOf(2), ROLLOUT]))).toHaveLength(
    2 * (await unpacked(ROLLOUT)).length + 2 * 128 * 1024,
  );
  await expect(unpacked(ROLLOUT.subarray(0, -20))).rejects.toThrow("a.zst cannot be read");
});

test("a file that unpacks without bound, or asks for a huge window, is refused", async () => {
  await withSource(sampleFile("a.zst", frameOf(100_000)), async ({ only }) => {
    expect(await startOf(only, 3)).toBe("aaa");
    await expect(Readable.from(only.bytes()).toArray()).rejects.toThrow("too much for its size");
  });
  await expect(unpacked(frameOf(1, 28))).rejects.toThrow("its window is over 128 MiB");
});
