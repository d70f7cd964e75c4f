import { feature } from "../../engine/feature.js";

export type * from "./port.js";

export const PERSONAS = feature({
  operations: {
    summon: async () => (await import("./summon.js")).summon,
    learn: async () => (await import("./summon.js")).learn,
    "persona.list": async () => (await import("./operations.js")).listPersonas,
    "persona.show": async () => (await import("./operations.js")).showPersona,
    "persona.check": async () => (await import("./operations.js")).checkPersonas,
    "persona.new": async () => (await import("./edit.js")).newPersona,
    "persona.add": async () => (await import("./edit.js")).addPersona,
    "persona.remove": async () => (await import("./edit.js")).removePersona,
    "persona.script": async () => (await import("./edit.js")).newScript,
    "persona.renew": async () => (await import("./renew.js")).renewPersonas,
    "skill.pack": async () => (await import("./pack.js")).pack,
    convene: async () => (await import("./convene.js")).convene,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  tools: async () => (await import("./tools.js")).TOOLS,
  library: () => import(/* seldom */ "./library.js"),
  async afterCall(context, { name, input: { persona } }) {
    if (name !== "remember" || typeof persona !== "string") return [];
    const { personaIds, unknownPersona } = await import("./catalog.js");
    return unknownPersona(persona, await personaIds(context));
  },
});
