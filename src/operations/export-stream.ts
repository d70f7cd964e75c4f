import type { PublicRecord } from "./export-public.js";
import type { InputOf, Service } from "./table.js";

/** Every page of an export, one event after another. */
export async function* exportedEvents(service: Service): AsyncGenerator<object> {
  let cursor: string | undefined;
  do {
    const page = await service.run("export", { cursor });
    yield* page.events;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

/** A first pass gives nothing, so that a secret on a late page stops the export before it starts. */
export async function* publicRecords(
  service: Service,
  input?: Omit<InputOf<"export.public">, "cursor">,
): AsyncGenerator<PublicRecord> {
  for (const checked of [false, true]) {
    let cursor: string | undefined;
    do {
      const page = await service.run("export.public", { ...input, cursor });
      if (checked) yield* page.records;
      cursor = page.cursor;
    } while (cursor !== undefined);
  }
}
