import type { InputOf, Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  /** The project memory of `cwd`. */
  project: {
    on: (input?: InputOf<"project.on">) => service.run("project.on", input),
    off: (input?: InputOf<"project.off">) => service.run("project.off", input),
    trust: (input?: InputOf<"project.trust">) => service.run("project.trust", input),
    status: () => service.run("project.status"),
  },
  pages: {
    show: (name: string, options?: Rest<"page.show", "name">) =>
      service.run("page.show", { ...options, name }),
    /** Fails as `stale_version` unless `expectVersion` is current, or the page is new. */
    write: (name: string, text: string, options?: Rest<"page.write", "name" | "text">) =>
      service.run("page.write", { ...options, name, text }),
    history: (name: string, options?: Rest<"page.history", "name">) =>
      service.run("page.history", { ...options, name }),
    restore: (name: string, options?: Rest<"page.restore", "name">) =>
      service.run("page.restore", { ...options, name }),
    purge: (name: string, options?: Rest<"page.purge", "name">) =>
      service.run("page.purge", { ...options, name }),
  },
});
