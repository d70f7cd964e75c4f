import { type Actor, LOCAL_HUMAN, sameActor } from "../../core/actors.js";
import { hasCode, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { clip, normalized, oneLine } from "../../core/text.js";
import type { Writer } from "../../engine/operation.js";
import {
  type Agent,
  agentRecordId,
  agentType,
  allAgents,
  decideAliases,
  decideCreateAgent,
  decideDescribe,
  isActorId,
  knownAgent,
} from "../agents/index.js";
import type { AgentEntry, Party } from "./formats/entry.js";
import { markOf } from "./ledger.js";
import { readTime } from "./prepare.js";
import type { Run } from "./run.js";
import { PRESENT } from "./tally.js";

const LONGEST_ID = 64;

/** From the names in a source to actors here. */
export class Authors {
  readonly #run: Run;
  readonly #agentIds = new Map<string, string>();
  readonly #made = new Set<string>();

  constructor(run: Run) {
    this.#run = run;
  }

  /** Nobody but a human may write under another's name. */
  async author(writer: Writer, party: Party | undefined): Promise<Actor> {
    const { actor: own } = this.#run.context.principal;
    if (!party || own.kind === "human") return party ? this.actor(writer, party) : own;
    if (sameActor(own, { kind: party.kind, id: idFrom(party.id ?? "") })) return own;
    throw new RookeryError(
      "forbidden",
      "It names another author, and only a human can import that.",
      "Ask the user to import it. In a harness's shell, they add --human.",
    );
  }

  async actor(writer: Writer, { kind, id }: Party): Promise<Actor> {
    if (kind === "human" && id === undefined) return LOCAL_HUMAN;
    const name = idFrom(id ?? "");
    if (kind !== "agent") return { kind, id: name };
    if (!this.#agentIds.has(name)) {
      const known = await knownAgent(this.#run.context, writer.transaction, name);
      if (!known) this.#run.tally.addBeside("agent");
      this.#agentIds.set(name, (known ?? (await this.#create(writer, { agentId: name }))).agentId);
    }
    return { kind, id: this.#agentIds.get(name)! };
  }

  /** A persona brings its agent, which a dry run must therefore not count as another. */
  async forPersona(writer: Writer, agentId: string): Promise<void> {
    if (!(await knownAgent(this.#run.context, writer.transaction, agentId)))
      await this.#create(writer, { agentId });
  }

  /** An agent that is here only gains what it lacks, and is never archived. */
  async take(writer: Writer, { place, ...entry }: AgentEntry & { place: string }): Promise<void> {
    const run = this.#run;
    const agentId = idFrom(entry.id);
    const [name, description] = [entry.name, entry.description].map(
      (text) => clip(oneLine(text ?? ""), LIMITS.labelBytes / 4) || undefined,
    );
    const thing = ["agent", agentId, name, description, entry.aliases];
    if (await markOf(writer.transaction, thing)) {
      run.tally.skip(place, PRESENT);
      return;
    }
    const known = await knownAgent(run.context, writer.transaction, agentId);
    const at = await readTime(entry.at, run.context.now);
    let agent = known ?? (await this.#create(writer, defined({ agentId, name, description }), at));
    const lacking = { name: agent.name ?? name, description: agent.description ?? description };
    agent = await writer.commit(agentType, agent, decideDescribe(agent, lacking, []), run.by());
    for (const alias of new Set(entry.aliases?.map(idFrom))) {
      if (alias === agent.agentId) continue;
      try {
        const changes = decideAliases(agent, await allAgents(run.context, writer.transaction), [alias]);
        agent = await writer.commit(agentType, agent, changes, run.by());
      } catch (error) {
        if (!hasCode(error, "invalid_input", "already_exists")) throw error;
        run.tally.warn(`${place}: an alias was left out. ${error.problem}`);
      }
    }
    if (entry.archived && this.#made.has(agent.agentId))
      agent = await writer.commit(agentType, agent, [{ type: "agent.archived", payload: {} }], run.by());
    if (agent.version === known?.version) run.tally.skip(place, PRESENT);
    else {
      run.tally.add("agent");
      await run.mark(writer, thing);
    }
  }

  #create(
    writer: Writer,
    details: Pick<Agent, "agentId" | "name" | "description">,
    at?: string,
  ): Promise<Agent> {
    const changes = decideCreateAgent([], details, this.#run.context.principal);
    this.#made.add(details.agentId);
    return writer.commit(agentType, agentRecordId(details.agentId), changes, this.#run.by(undefined, at));
  }
}

/** Other tools allow names such as "Code Reviewer" or an email address. */
export function idFrom(name: string): string {
  const typed = normalized(name.trim()).toLowerCase();
  if (isActorId(typed)) return typed;
  const words = typed.slice(0, 4 * LONGEST_ID).replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-");
  return (
    Array.from(words.replace(/^[^\p{L}\p{N}]+|-+$/gu, ""))
      .slice(0, LONGEST_ID)
      .join("") || "unknown"
  );
}
