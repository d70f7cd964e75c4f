import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets } from "../src/core/secrets/mask.js";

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

test("a key is found where a long text is cut into pieces", async () => {
  const before = `${"a ".repeat(8180)} `;
  expect(await maskSecrets(`${before}lin_api_${tail(40)} b`)).toBe(`${before}[masked] b`);
});

const KEY = "9f8Qw7Er6Ty5Ui4O";

// The secret stands between « and ».
test.each([
  `deploy --api-key «${KEY}»`,
  `deploy --api-key=«${KEY}» --verbose`,
  `Run deploy --token «${KEY}», then tell me.`,
  `deploy --client-secret "«two words»" now`,
  `deploy --auth-token '«${KEY}»'`,
  `deploy --api-key \\\n  «${KEY}»`,
  `deploy —api-key “«${KEY}»”`,
  `\`deploy --apikey «${KEY}»\``,
  `deploy --API_KEY «abcdefghijklmnopqrst»`,
  "deploy --token «1234567890»",
  "deploy --token=«abc»",
  "deploy --password «swordfish» and tell me",
  "deploy --password «p@ss&w0rd!»",
  "deploy --password '«$ecret1»'",
  "deploy --secret «correct-horse-battery-staple»",
  `deploy --key «${KEY}»`,
  "deploy --key «3f786850e387550fdab836ed7e6dc881»",
  `deploy -k «${KEY}»`,
  `deploy -token «${KEY}»`,
  `Deploy-Site -ApiKey «${KEY}»`,
  `java -Dservice.api.key=«${KEY}» -jar a.jar`,
  `["deploy", "--token", "«${KEY}»"]`,
  `deploy --api-key "«${KEY}»`,
  "deploy -u admin:«swordfish» now",
  "http --auth bob:«hunter2» example.test",
  `curl -u «${KEY}»: example.test`,
  "az login -u bob -p «hunter»",
  "keytool -storepass «changeit» -list",
  `curl -H "X-Api-Key: «${KEY}»" example.test`,
  `curl -H 'x-auth-token:«swordfish»' example.test`,
  `curl --header "PRIVATE-TOKEN: «abcdef»"`,
  `curl -H "Ocp-Apim-Subscription-Key: «${KEY}»"`,
  `curl -H "X-Acme-Key: «${KEY}»"`,
  `curl -H \\"X-Api-Key: «${KEY}»\\"`,
  "X-Api-Key: «QwErTyUiOpAsDfGh»",
  `Authorization: «${KEY}»`,
  `Authorization: «${KEY}» Content-Type: text/plain`,
  `authorization: token «${KEY}»`,
  "Authorization: Basic «Ym9iOmh1bnRlcg»",
  `Proxy-Authorization: Custom «${KEY}»`,
  `curl -H "Authorization: Bearer «swordfish»" x`,
  `{"Authorization": "Bearer «${KEY}»", "Accept": "text/plain"}`,
  `{"x-api-key":"«${KEY}»"}`,
  `curl -H "Cookie: sid=«${KEY}»; theme=«dark»" x`,
  `Set-Cookie: sid=«${KEY}»; Path=/; HttpOnly`,
  `curl -b 'sid=«${KEY}»' x`,
  `https://example.test/a?user=bob&access_token=«${KEY}»&page=2`,
  `https://example.test/a?key=«${KEY}»`,
  `https://example.test/blob?sv=2024&sig=«${KEY}%3D»`,
  `git clone https://«${KEY}»@example.test/a.git`,
  "Server=db;User Id=sa;Password=«swordfish»;Pooling=true",
  `export STRIPE_KEY="«${KEY}»"`,
  "PGPASSWORD=«swordfish» psql",
  `**Token:** \`«${KEY}»\``,
  `aws_secret_access_key = «${KEY}»`,
  "aws configure set aws_secret_access_key «wJalrXUtnFEMI/K7MDENG/bPxRfiCYzzAMPLEKEY»",
  `npm config set //r.example/:_authToken «${KEY}»`,
  `gh secret set X --body «${KEY}»`,
  `gh secret set X --repo a/b -b "«${KEY}»"`,
  `Use token «${KEY}» for staging`,
  `The API key is «${KEY}»`,
  `The password for the staging database is «${KEY}».`,
  `I deployed with the key «${KEY}».`,
  "Set the api key to «3f786850e387550fdab836ed7e6dc881»",
  "vault login «hvs.CAESIJlU9JMYEhOPYv4igdhm9PnZDrabYTobQ4Ymnlq1qY»",
  `vault login «s.${KEY}»`,
  `deploy --api-key «${KEY}», since «${KEY}» is the new one`,
])("a credential is masked, once and for all: %s", async (marked) => {
  const masked = marked.replace(/«.*?»/g, "[masked]");
  expect(await maskSecrets(marked.replace(/[«»]/g, ""))).toBe(masked);
  expect(await maskSecrets(masked)).toBe(masked);
});

test.each([
  "pass --token from the keychain",
  "Use --api-key instead of --password, or --token if you have one.",
  "--token overrides the variable, and --password is deprecated",
  "the --token override and a --password prompt",
  "--token --verbose",
  "TOKEN=$(gh auth token)",
  "TOKEN=`gh auth token`",
  'export API_KEY="$(op read op://dev/api/key1)"',
  'deploy --token $TOKEN --api-key "${API_KEY}" --secret=$(cat s3cret) --password %PASS%',
  "deploy --token <token> --api-key YOUR_API_KEY --password ****",
  "deploy --token ${{ secrets.DEPLOY_1 }}",
  'curl -H "Authorization: Bearer $TOKEN" -H "X-Api-Key: $(cat key1)" -H "Accept: text/html5"',
  "gh auth login --with-token < token.txt",
  "docker login --password-stdin; tool --token-file /run/secrets/t1 --max-tokens 4096 --no-password db1",
  "ssh-tool --private-key ~/.ssh/id_ed25519 --key server.pem",
  "rookery remember 8080 --key db-engine-v2 --session-key incident-42",
  "docker run -u www-data:www-data -u $(id -u):$(id -g) -t app:v2024.1 x",
  "git push -u origin feature/login2",
  "Authorization: handled by the gateway",
  "Authorization: OAuth2 with PKCE",
  "Send an Authorization: Bearer header, and X-Api-Key: optional",
  "Cookie: set by the login page",
  "postgres://app:${DB_PASSWORD}@db.test/shop and ssh://git@example.test/a",
  "https://example.test/list?page_token=abc123&key=name",
  "The token is 64-character hex. password: string; token = getToken2()",
  "const apiKey = process.env.API_KEY2",
  "SORT_KEY=created_at MAX_TOKENS=4096 USE_TOKEN=true",
  "key: 3f786850e387550fdab836ed7e6dc881de23001b",
  "Fixed the token refresh in 3f786850e387550fdab836ed7e6dc881de23001b",
  "The token bug is todo 01JB8Z3K7M2N4P6Q8R0S2T4V6W, of session 9f8Qw7Er6Ty5Ui4O",
  "The password reset for user 123e4567-e89b-12d3-a456-426614174000 failed",
  "The token is read in src/auth/OAuth2TokenV2Store.ts",
  "A token limit error, req_011CXa9Qw7Er6Ty5Ui4O",
  "Use the cache key 9f8Qw7Er6Ty5Ui4O, and the secret with id 8f8Qw7Er6Ty5Ui4O",
  "Rotate the token. Video dQw4w9WgXcQ1x shows how",
  "First pass: stage2 is slow",
  "--token 参数是必需的",
])("prose, variables and substitutions stay readable: %s", async (text) => {
  expect(await maskSecrets(text)).toBe(text);
});
