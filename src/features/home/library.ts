import type { InputOf, Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  backup: (path?: string) => service.run("backup", { path }),
  /** Adds the events of a backup or an export that the home lacks. */
  restore: (path: string, options?: Rest<"restore", "path">) => service.run("restore", { ...options, path }),
  rebuild: () => service.run("rebuild"),
  doctor: () => service.run("doctor"),
  /** `doctor`, after mending what it finds. A damaged database is replaced only with `yes`. */
  repair: (input?: InputOf<"repair">) => service.run("repair", input),
});
