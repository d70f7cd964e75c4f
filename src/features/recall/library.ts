import type { InputOf, Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  /** Finds what is true now. The query is plain language. */
  recall: (input: InputOf<"recall">) => service.run("recall", input),
  /** What was saved about files, lessons and constraints first. */
  about: (files: InputOf<"about">["files"], options?: Rest<"about", "files">) =>
    service.run("about", { ...options, files }),
  semantic: {
    /** Fetches the runtime and the model if need be, and embeds what is stored. */
    on: (input?: InputOf<"semantic.on">) => service.run("semantic.on", input),
    off: () => service.run("semantic.off"),
    status: () => service.run("semantic.status"),
    /** Embeds whatever lacks a vector. A write never does. */
    catchUp: () => service.run("semantic.catchUp"),
  },
});
