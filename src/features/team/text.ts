import { type Actor, actorName } from "../../core/actors.js";
import { oneLine } from "../../core/text.js";
import { dayOf, shortTime } from "../../core/time.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import type { TeamResultOf } from "./table.js";
import type { Identity } from "./token-operations.js";
import type { NewToken, TokenSummary } from "./tokens.js";

type Whereabouts = Partial<Identity> & { readonly home?: string; readonly url?: string };

export function showIdentity({
  actor,
  home,
  url,
  workspace,
  role,
  scope,
  expires,
}: Whereabouts & { actor: Actor }): string {
  if (url === undefined) return oneLine(`${actorName(actor)}, in the local home ${home}`);
  return oneLine(
    `${actorName(actor)}, in ${workspace} at ${url}. Role ${role}; scope ${scope}, until ${shortTime(expires!)}.`,
  );
}

export function showBackend({ problem, actor, ...where }: Whereabouts & { problem?: string }): string {
  if (where.url === undefined) return oneLine(`Memory is local, in ${where.home}.`);
  return lines(
    oneLine(`Memory is in the workspace ${where.workspace} at ${where.url}.`),
    actor && oneLine(`You act as ${actorName(actor)}, with the role ${where.role}.`),
    problem && oneLine(problem),
  );
}

/** The token stands alone on the first line, for a script to take. */
export function showNewToken(made: NewToken & { isNewMember?: boolean }, paint: Paint): string {
  return lines(
    oneLine(made.token),
    made.isNewMember && oneLine(`${made.member} is a new member.`),
    paint(
      "dim",
      oneLine(`For ${describeToken(made)}, in the workspace ${made.workspace}. It is shown only this once.`),
    ),
  );
}

export function showTokens({ items }: TeamResultOf<"token.list">, paint: Paint): string {
  return (
    lines(...items.map((token) => `${paint("id", oneLine(token.id))} ${oneLine(describeToken(token))}`)) ||
    "No tokens."
  );
}

export function showRevoked({ id, made }: TeamResultOf<"token.revoke">, paint: Paint): string {
  return lines(
    oneLine(`The token ${id} is revoked.`),
    made.length > 0 &&
      `It made these, which still work. If it leaked, revoke those that you do not know:\n${showTokens({ items: made }, paint)}`,
  );
}

export function showMembers({ items }: TeamResultOf<"member.list">, paint: Paint): string {
  return lines(
    ...items.map(
      ({ name, role, login }) =>
        `${paint("id", oneLine(name))} ${oneLine(role + (login ? `, signs in as ${login}` : ""))}`,
    ),
  );
}

export function showInvited({ name, role, login, invitation, expires }: TeamResultOf<"member.add">): string {
  const added = oneLine(`${name} has the role ${role}.`);
  if (invitation === undefined) return `${added} They sign in with \`rookery login\`, as ${oneLine(login!)}.`;
  return lines(
    oneLine(invitation),
    `${added} Give them that invitation, which works once, until ${dayOf(expires!)}.`,
    "They paste it into `rookery login --with-token`, or set it as ROOKERY_TOKEN and run `rookery token create`.",
  );
}

function describeToken({ member, agent, scope, expires }: TokenSummary): string {
  return `${agent === undefined ? member : `${agent}@${member}`}, with the scope ${scope}, until ${shortTime(expires)}`;
}
