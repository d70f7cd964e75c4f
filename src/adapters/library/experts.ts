import type { InputOf, Service } from "../../app.js";
import type { Rest, Result } from "./work.js";

/** Personas and councils. */
export interface Experts {
  /** Fails as `ambiguous` on a close tie, and as `not_found` if no persona fits. */
  summon(phrase: string, options?: Rest<"summon", "phrase">): Result<"summon">;
  /** Saves a pattern or an anti-pattern. */
  learn(input: InputOf<"learn">): Result<"learn">;
  convene(question: string, options?: Rest<"convene", "question">): Result<"convene">;
  readonly councils: {
    add(id: string, remark: Rest<"council.add">): Result<"council.add">;
    decide(id: string, decision: Rest<"council.decide">): Result<"council.decide">;
  };
  readonly personas: {
    list(input?: InputOf<"persona.list">): Result<"persona.list">;
    show(name: string): Result<"persona.show">;
    create(input: InputOf<"persona.new">): Result<"persona.new">;
    add(path: string, options?: Rest<"persona.add", "path">): Result<"persona.add">;
    check(name?: string): Result<"persona.check">;
    remove(name: string, options?: Rest<"persona.remove", "name">): Result<"persona.remove">;
    newScript(input: InputOf<"persona.script">): Result<"persona.script">;
  };
  packSkill(input?: InputOf<"skill.pack">): Result<"skill.pack">;
}

export function expertsOver(service: Service): Experts {
  return {
    summon: (phrase, options) => service.run("summon", { ...options, phrase }),
    learn: (input) => service.run("learn", input),
    convene: (question, options) => service.run("convene", { ...options, question }),
    councils: {
      add: (id, remark) => service.run("council.add", { ...remark, id }),
      decide: (id, decision) => service.run("council.decide", { ...decision, id }),
    },
    personas: {
      list: (input) => service.run("persona.list", input),
      show: (name) => service.run("persona.show", { name }),
      create: (input) => service.run("persona.new", input),
      add: (path, options) => service.run("persona.add", { ...options, path }),
      check: (name) => service.run("persona.check", { name }),
      remove: (name, options) => service.run("persona.remove", { ...options, name }),
      newScript: (input) => service.run("persona.script", input),
    },
    packSkill: (input) => service.run("skill.pack", input),
  };
}
