import { isDeepStrictEqual } from "node:util";
import { LOCAL_HUMAN } from "../../core/actors.js";
import { invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { readName } from "../../core/names.js";
import { defined } from "../../core/objects.js";
import { POOL } from "../../core/selection.js";
import { quote } from "../../core/text.js";
import { choice, idempotencyKey, nonBlankText, phrase, required } from "../../engine/fields.js";
import type { MemberRow } from "../../store/accounts.js";
import { Uploads } from "../../store/uploads.js";
import { OWN_HUMAN, SELF } from "../agents/index.js";
import { allows, INVITATION, ROLES, type Role } from "./access.js";
import { enrolMember, noteRemoved } from "./enrol.js";
import { type TeamContext, teamOperation } from "./operation.js";
import { mint } from "./tokens.js";

// An admin never gets a token that a member goes on to use, nor sets the login of one who has been in.
// Either would let them read that member's private records.

export interface Member {
  readonly name: string;
  readonly role: Role;
  /** Only admins see it. */
  readonly login?: string;
}

const memberName = required(nonBlankText("The member's name, such as ann", LIMITS.labelBytes));
export const LOGIN = phrase("Their subject or verified email address at the team's OpenID provider", 255);

export function readMemberName(typed: string, field: string): string {
  const name = readName(typed, field);
  if (![SELF, OWN_HUMAN, LOCAL_HUMAN.id, POOL].includes(name)) return name;
  throw invalidField(field, `cannot be ${quote(name)}, which means something else`, "Choose another.");
}

/** A subject's case counts, and an email address's does not. */
export function readLogin(typed: string | undefined): string | undefined {
  if (typed !== undefined && /\p{Cc}/u.test(typed))
    throw invalidField("login", "holds a control character", "Copy it again.");
  return typed?.includes("@") ? typed.toLowerCase() : typed;
}

export const addMember = teamOperation({
  summary:
    "Add a member. Without a login it gives an invitation, which they trade once for a token. Admins only",
  fields: {
    name: memberName,
    role: choice("member unless given", ROLES),
    login: LOGIN,
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  scope: "admin",
  secret: "invitation",
  async run(context, { role, ...input }): Promise<Member & { invitation?: string; expires?: string }> {
    const { accounts, now, blank } = context;
    const [name, login] = [readMemberName(input.name, "name"), readLogin(input.login)];
    const all = await accounts.members();
    const known = all.find((member) => member.name === name);
    if (!known && all.length >= LIMITS.members)
      throw new RookeryError(
        "over_limit",
        `A workspace has at most ${LIMITS.members} members.`,
        "Start another.",
      );
    const row = {
      name,
      role: role ?? known?.role ?? "member",
      login: login ?? null,
      status: "active",
    } as const;
    const next = mint({ member: name, scope: INVITATION, lastsMs: LIMITS.tokens.invitationMs, blank }, now);
    const invited = { ...memberOf(row), invitation: next.token, expires: next.row.expires };
    if (!known) await enrolMember(context, name);
    if (login === undefined) {
      if (!known && (await accounts.addInvited(row, next.hash, next.row))) return invited;
      const unused = (await accounts.tokens(name)).find(({ scope }) => scope === INVITATION);
      if (unused && (await accounts.replaceToken(unused, next.hash, next.row))) {
        await accounts.updateMember(name, { role });
        return invited;
      }
    } else {
      // Where all is as asked already, this is a repeat.
      await accounts.addMember(row);
      if (isDeepStrictEqual({ ...(await accounts.member(name)) }, row)) return memberOf(row);
    }
    throw new RookeryError(
      "already_exists",
      known
        ? `${name} ${known.status === "removed" ? "was" : "is"} a member already.`
        : "Another member has that login.",
      `Whoever runs the server can let a member in again, with \`rookery token create --member ${known ? name : "NAME"}\` beside it.`,
    );
  },
});

export const listMembers = teamOperation({
  summary: "List the workspace's members",
  fields: {},
  readOnly: true,
  scope: "read",
  async run({ accounts, caller }): Promise<{ items: Member[] }> {
    const active = (await accounts.members()).filter(({ status }) => status === "active");
    return { items: active.map((row) => memberOf(allows(caller, "admin") ? row : { ...row, login: null })) };
  },
});

export const setMember = teamOperation({
  summary: "Change another member's role, for their tokens and agents too. Admins only",
  fields: {
    name: memberName,
    role: required(choice("The new role", ROLES)),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  scope: "admin",
  async run(context, { name, role }): Promise<Member> {
    const row = await anotherMember(context, name);
    await context.accounts.updateMember(row.name, { role });
    if (role !== "admin") await dropMoveOf(context, row.name);
    return memberOf({ ...row, role });
  },
});

export const removeMember = teamOperation({
  summary: "Remove another member, and revoke their tokens. What they wrote stays. Admins only",
  fields: { name: memberName, idempotencyKey: idempotencyKey() },
  readOnly: false,
  scope: "admin",
  async run(context, input): Promise<{ name: string }> {
    // A repeat goes through every step, since the first try may have stopped between two.
    const { name } = await anotherMember(context, input.name, ["active", "removed"]);
    await context.accounts.updateMember(name, { status: "removed" });
    await context.accounts.dropTokensOf(name);
    await dropMoveOf(context, name);
    await noteRemoved(context, name, true);
    return { name };
  },
});

/** Only an admin can finish a move. */
function dropMoveOf({ sql, workspace }: TeamContext, member: string): Promise<void> {
  return new Uploads(sql, workspace, member).dropOwn();
}

async function anotherMember(
  { accounts, caller }: TeamContext,
  typed: string,
  statuses = ["active"],
): Promise<MemberRow> {
  const name = readName(typed, "name");
  if (name === caller.member)
    throw new RookeryError(
      "forbidden",
      "That could leave the workspace without an admin.",
      "Let another admin do it.",
    );
  const row = await accounts.member(name);
  if (row && statuses.includes(row.status)) return row;
  throw new RookeryError(
    "not_found",
    `There is no member ${quote(name)}.`,
    "`rookery member list` shows them all.",
  );
}

function memberOf({ name, role, login }: MemberRow): Member {
  return defined({ name, role: role as Role, login: login ?? undefined });
}
