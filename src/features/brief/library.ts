import type { InputOf, Service } from "../../app.js";

export const methods = (service: Service) => ({
  /** What an agent reads first, within a budget of tokens. */
  brief: (input?: InputOf<"brief">) => service.run("brief", input),
});
