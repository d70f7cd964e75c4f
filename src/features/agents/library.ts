import type { Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  profile: {
    show: () => service.run("profile.show"),
    set: (key: string, value: string, options?: Rest<"profile.set", "key" | "value">) =>
      service.run("profile.set", { ...options, key, value }),
    unset: (key: string, options?: Rest<"profile.unset", "key">) =>
      service.run("profile.unset", { ...options, key }),
    purge: (key: string, options?: Rest<"profile.purge", "key">) =>
      service.run("profile.purge", { ...options, key }),
  },
});
