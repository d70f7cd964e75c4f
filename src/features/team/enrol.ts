import { memberPrincipal, ownId } from "../../core/actors.js";
import {
  agentRecordId,
  agentType,
  decideCreateAgent,
  findAgent,
  knownAgent,
  personRecordId,
  personType,
  plainId,
  REMOVED_MEMBERS,
  removedMembers,
} from "../agents/index.js";
import type { TeamHost } from "./operation.js";

// Rules ask the log who there is, so it learns of each member and agent before they get a token.

export function enrolMember({ as }: TeamHost, member: string): Promise<void> {
  return as(memberPrincipal(member), async (context) => {
    const person = context.principal.actor.id;
    const id = personRecordId(person);
    if (await context.read((snapshot) => snapshot.record(id))) return;
    await context.writeAside(async (writer) => {
      if (await writer.transaction.record(id)) return;
      await writer.commit(personType, id, [{ type: "person.named", payload: { person, name: member } }]);
    });
  });
}

/** Gives the agent's id without the member's name. It is another than `name` where that is an alias. */
export function enrolAgent({ as }: TeamHost, member: string, name: string, create: boolean): Promise<string> {
  return as(memberPrincipal(member), async (context) => {
    const known = await context.read((snapshot) =>
      (create ? knownAgent : findAgent)(context, snapshot, name),
    );
    if (known) return plainId(known.agentId);
    const agentId = ownId(context.principal, name);
    await context.writeAside(async (writer) => {
      if (await writer.transaction.record(agentRecordId(agentId))) return;
      await writer.commit(
        agentType,
        agentRecordId(agentId),
        decideCreateAgent([], { agentId }, context.principal),
      );
    });
    return name;
  });
}

/** So that nothing new is sent to a removed member or their agents. */
export function noteRemoved({ as }: TeamHost, member: string, removed: boolean): Promise<void> {
  return as(memberPrincipal(member), ({ store }) =>
    store.write(async (transaction) => {
      const before = await removedMembers(transaction);
      if (before.includes(member) !== removed)
        await transaction.putSetting(
          REMOVED_MEMBERS,
          removed ? [...before, member] : before.filter((one) => one !== member),
        );
    }),
  );
}
