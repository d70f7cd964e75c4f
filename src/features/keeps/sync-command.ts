import { hasCode } from "../../core/errors.js";
import { printable } from "../../core/text.js";
import type { Loaded } from "../../engine/command.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { type Synced, sync } from "./sync.js";
import { showSynced } from "./sync-text.js";

/** On a terminal it asks a human about a project's first sync, and then about what is held. */
export const syncCommand: Loaded = {
  summary: sync.summary,
  fields: sync.fields,
  async run({ input, terminal, connect, agent, harness }) {
    const service = connect();
    const asks = terminal.canAsk && (agent ?? harness) === undefined;
    const synced = await runUnchecked(service, "sync", input).catch(
      async (error: unknown): Promise<Synced> => {
        if (!hasCode(error, "unconfirmed") || !asks) throw error;
        await terminal.confirm(printable(error.problem));
        return runUnchecked(service, "sync", { ...input, keepBack: undefined, yes: true });
      },
    );
    await terminal.result(synced, showSynced);
    // With its version, so that a yes covers only what was shown.
    const passOn = synced.keeps.flatMap(({ held }) => held.map(({ id, version }) => `${id}@${version}`));
    if (
      passOn.length > 0 &&
      asks &&
      (await terminal.ask("This passes on what is listed, and cannot be taken back."))
    )
      await terminal.result(await runUnchecked(service, "sync", { keep: input.keep, passOn }), showSynced);
    return undefined;
  },
};
