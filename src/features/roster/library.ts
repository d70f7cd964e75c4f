import type { InputOf, Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  agents: {
    list: (input?: InputOf<"agent.list">) => service.run("agent.list", input),
    /** With no id, the acting agent. */
    show: (id?: string) => service.run("agent.show", { id }),
    archive: (id: string, options?: Rest<"agent.archive">) =>
      service.run("agent.archive", { ...options, id }),
    create: (id: string, details?: Rest<"agent.create">) => service.run("agent.create", { ...details, id }),
    update: (id: string, details: Rest<"agent.update">) => service.run("agent.update", { ...details, id }),
    restore: (id: string, options?: Rest<"agent.restore">) =>
      service.run("agent.restore", { ...options, id }),
  },
  kudos: {
    tally: (input?: InputOf<"kudos.tally">) => service.run("kudos.tally", input),
  },
});
