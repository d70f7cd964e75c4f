import type { Service } from "./table.js";

/** Every page of an export, one event after another. */
export async function* exportedEvents(service: Service): AsyncGenerator<object> {
  let cursor: string | undefined;
  do {
    const page = await service.run("export", { cursor });
    yield* page.events;
    cursor = page.cursor;
  } while (cursor !== undefined);
}
