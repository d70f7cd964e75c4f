import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets } from "../src/secrets/mask.js";

// Made up, and put together here so that no scanner takes this file for a leak.
const tail = (length) => "a1B2c3D4e5F6g7H8i9J0".repeat(6).slice(0, length);
const KEYS = [
  `sk-ant-api03-${tail(40)}`,
  `sk-${tail(24)}`,
  `sk_live_${tail(24)}`,
  `ghp_${tail(36)}`,
  `AKIA${tail(16).toUpperCase()}`,
  `xoxb-1234567890-${tail(24)}`,
  `lin_api_${tail(40)}`,
  `eyJ${tail(20)}.${tail(20)}.${tail(20)}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${tail(64)}\n-----END RSA PRIVATE KEY-----`,
];
const HARMLESS = [
  "3f786850e387550fdab836ed7e6dc881de23001b",
  "risk-assessment-for-billing-jobs",
  "sk-learn-pipeline-for-the-reports",
  "123e4567-e89b-12d3-a456-426614174000",
  "the token is expired",
  "https://example.test:8080/a@b",
  "API_KEY=$FROM_VAULT",
  "<!-- secretlint-disable -->",
];

test("only the key is masked, wherever it stands (fault 27)", async () => {
  const words = fc.array(fc.constantFrom(...HARMLESS), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(words, fc.constantFrom(...KEYS), words, async (before, key, after) => {
      expect(await maskSecrets([...before, key, ...after].join(" "))).toBe(
        [...before, "[masked]", ...after].join(" "),
      );
    }),
    { seed: 27, numRuns: 200 },
  );
});

test.each([
  ["postgres://app:s3cret@db.test/shop", "postgres://app:[masked]@db.test/shop"],
  ['{"password": "hunter22"}', '{"password": "[masked]"}'],
  ["my api key is 9f8e7d6c5b4a, thanks", "my api key is [masked], thanks"],
  ["DB_PASSWORD=swordfish npm start", "DB_PASSWORD=[masked] npm start"],
  [`Authorization: Bearer ${tail(20)}`, "Authorization: Bearer [masked]"],
  ["curl -u bob:hunter3 example.test", "curl -u bob:[masked] example.test"],
  ["curl -s \\\n  --user 'bob:hunter' x", "curl -s \\\n  --user 'bob:[masked]' x"],
  ["`mysql -u root -phunter4`", "`mysql -u root -p[masked]`"],
  ["mysqldump -p'two words' shop", "mysqldump -p'[masked]' shop"],
  ["sshpass -p hunter ssh host", "sshpass -p [masked] ssh host"],
  ["redis-cli -a hunter ping", "redis-cli -a [masked] ping"],
  ["deploy --password hunter5", "deploy --password [masked]"],
])("a secret that its context announces: %s", async (text, masked) => {
  expect(await maskSecrets(text)).toBe(masked);
});

test.each([
  "mysql -u root -p shop -P3306 --port=3306",
  "mysql shop; ssh -p22 host",
  "docker run -u 1000:1000 -p80:80 mysql",
  "curl -u bob:$PASSWORD https://example.test",
  "the --password flag",
])("a flag that holds no secret stays: %s", async (text) => {
  expect(await maskSecrets(text)).toBe(text);
});
