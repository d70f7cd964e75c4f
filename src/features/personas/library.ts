import type { InputOf, Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  /** Fails as `ambiguous` on a close tie, and as `not_found` if no persona fits. */
  summon: (phrase: string, options?: Rest<"summon", "phrase">) =>
    service.run("summon", { ...options, phrase }),
  /** Saves a pattern or an anti-pattern. */
  learn: (input: InputOf<"learn">) => service.run("learn", input),
  convene: (question: string, options?: Rest<"convene", "question">) =>
    service.run("convene", { ...options, question }),
  packSkill: (input?: InputOf<"skill.pack">) => service.run("skill.pack", input),
  personas: {
    list: (input?: InputOf<"persona.list">) => service.run("persona.list", input),
    show: (name: string) => service.run("persona.show", { name }),
    create: (input: InputOf<"persona.new">) => service.run("persona.new", input),
    add: (path: string, options?: Rest<"persona.add", "path">) =>
      service.run("persona.add", { ...options, path }),
    check: (name?: string) => service.run("persona.check", { name }),
    remove: (name: string, options?: Rest<"persona.remove", "name">) =>
      service.run("persona.remove", { ...options, name }),
    newScript: (input: InputOf<"persona.script">) => service.run("persona.script", input),
  },
});
