import { existsSync } from "node:fs";
import { invalidField } from "../../core/errors.js";
import { readName } from "../../core/names.js";
import type { Invocation, Loaded } from "../../engine/command.js";
import { idempotencyKey, phrase } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { OPERATOR_FIELDS, operatorToken } from "../../features/team/first-token.js";
import { showNewToken } from "../../features/team/text.js";
import { TOKEN_FIELDS } from "../../features/team/token-operations.js";
import type { NewToken } from "../../features/team/tokens.js";
import { openDatabase, serverFolder } from "../http/database.js";
import { DATABASE_URL, databaseUrlOf } from "../http/settings.js";
import { Workspace } from "../http/workspace.js";
import { readBackend } from "../remote/backend.js";
import { teamOf } from "./backend.js";

const USUAL_WORKSPACE = "main";

const FIELDS = {
  workspace: phrase(`Beside the server: ${USUAL_WORKSPACE} unless given`),
  ...TOKEN_FIELDS,
  ...OPERATOR_FIELDS,
  databaseUrl: DATABASE_URL,
  idempotencyKey: idempotencyKey(),
};

export const createTokenCommand: Loaded = {
  summary:
    "Make a token. Beside the server, with its home or database, it makes the workspace, member and agent too if they are new. In a home that uses a server, it makes one of your own there",
  fields: FIELDS,
  async run(invocation) {
    await invocation.terminal.result(await createToken(invocation), showNewToken);
    return undefined;
  },
};

async function createToken(invocation: Invocation): Promise<NewToken> {
  const { home } = invocation;
  const { workspace, databaseUrl, ...input } = parseInput(FIELDS, invocation.input);
  await invocation.confirmHuman("make a token");
  const url = databaseUrlOf(databaseUrl);
  const backend = url === undefined && !existsSync(serverFolder(home)) ? readBackend(home) : undefined;
  const name = readName(workspace ?? backend?.workspace ?? USUAL_WORKSPACE, "workspace");
  if (backend) {
    const field =
      Object.keys(OPERATOR_FIELDS).find((one) => one in input) ??
      (name === backend.workspace ? undefined : "workspace");
    if (field === undefined) return teamOf(invocation)("token.create", input);
    throw invalidField(
      field,
      "works only beside the server",
      "Run it there. From here, an admin can run `rookery member add`.",
    );
  }
  if (input.idempotencyKey !== undefined)
    throw invalidField(
      "idempotencyKey",
      "is for a home that uses a server",
      "Leave it out: beside the server, no answer gets lost.",
    );
  const database = await openDatabase(home, url);
  const host = new Workspace(database, name);
  try {
    return await operatorToken(host.host(), input);
  } finally {
    await host.close();
    await database.close();
  }
}
