import { setTimeout as sleep } from "node:timers/promises";
import type { Service } from "../../app.js";

const PAUSE_MS = { usual: 2000, afterFailure: 60_000 };

/** Embeds what any process has written, for as long as the server runs. A recall says what is wrong with a model. */
export async function embedInBackground(service: Service, stop: AbortSignal): Promise<void> {
  let pause = PAUSE_MS.usual;
  while (await sleep(pause, true, { signal: stop, ref: false }).catch(() => false)) {
    pause = await service.run("semantic.catchUp", { ifIdle: true }).then(
      () => PAUSE_MS.usual,
      () => PAUSE_MS.afterFailure,
    );
  }
}
