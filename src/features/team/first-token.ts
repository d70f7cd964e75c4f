import { invalidField, RookeryError } from "../../core/errors.js";
import { choice, type Parsed, phrase } from "../../engine/fields.js";
import { INVITATION, ROLES, type Role } from "./access.js";
import { enrolMember, noteRemoved } from "./enrol.js";
import { LOGIN, readLogin, readMemberName } from "./members.js";
import type { TeamHost } from "./operation.js";
import { grantToken, TOKEN_FIELDS } from "./token-operations.js";
import type { NewToken } from "./tokens.js";

const USUAL_MEMBER = "admin";

/** What only whoever has the server's database may choose. */
export const OPERATOR_FIELDS = {
  member: phrase(`Beside the server: whose it is, ${USUAL_MEMBER} unless given`),
  role: choice("Beside the server: that member's role. A workspace's first is an admin unless given", ROLES),
  login: LOGIN,
};

/** Makes the workspace, the member and the agent if they are new, and lets a removed member in again. */
export async function operatorToken(
  host: TeamHost,
  input: Parsed<typeof TOKEN_FIELDS & typeof OPERATOR_FIELDS>,
): Promise<NewToken & { isNewMember: boolean }> {
  const { accounts } = host;
  const [name, login] = [readMemberName(input.member ?? USUAL_MEMBER, "member"), readLogin(input.login)];
  const holder = login === undefined ? undefined : await accounts.memberWithLogin(login);
  if (holder && holder.name !== name)
    throw new RookeryError(
      "already_exists",
      `${holder.name} has that login.`,
      "Give another, or name that member.",
    );
  const members = await accounts.members();
  const isNewMember = !members.some((member) => member.name === name);
  if (input.member === undefined && isNewMember && members.length > 0)
    throw invalidField(
      "member",
      "is missing, and this workspace has members",
      `Say whose token it is, such as ${members[0]!.name}'s.`,
    );
  const role = input.role ?? (members.length === 0 ? "admin" : "member");
  await enrolMember(host, name);
  if (!(await accounts.addMember({ name, role, login: login ?? null, status: "active" })))
    await accounts.updateMember(name, { role: input.role, login, status: "active" });
  await noteRemoved(host, name, false);
  // From now on they have private records, which an invitation in an admin's hands would open.
  for (const row of await accounts.tokens(name)) if (row.scope === INVITATION) await accounts.dropToken(row);
  return {
    ...(await grantToken(host, { member: name, role: (await accounts.member(name))!.role as Role }, input)),
    isNewMember,
  };
}
