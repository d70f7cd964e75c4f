import type { InputOf, Service } from "../../app.js";

export const methods = (service: Service) => ({
  project: {
    list: () => service.run("project.list"),
  },
  /** The moments at which hooks act. */
  hooks: {
    on: (input?: InputOf<"hooks.on">) => service.run("hooks.on", input),
    off: (input?: InputOf<"hooks.off">) => service.run("hooks.off", input),
    status: () => service.run("hooks.status"),
  },
});
