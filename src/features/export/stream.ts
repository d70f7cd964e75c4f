import type { InputOf, ResultOf, Service } from "../../app.js";
import { hasCode } from "../../core/errors.js";
import { runUnchecked } from "../../engine/unchecked.js";
import type { PublicRecord } from "./public.js";

async function* pagesOf<Name extends "export" | "export.files" | "export.public" | "export.records">(
  service: Service,
  name: Name,
  input?: object,
): AsyncGenerator<ResultOf<Name>> {
  let cursor: string | undefined;
  do {
    const page = await runUnchecked(service, name, { ...input, cursor });
    yield page;
    ({ cursor } = page as { cursor?: string });
  } while (cursor !== undefined);
}

/** Every page of an export, one event after another: the log's, then those of the person's files. */
export async function* exportedEvents(
  service: Service,
  warn: (warning: string) => void = () => {},
): AsyncGenerator<object> {
  let failure: { error: unknown } | undefined;
  try {
    for await (const page of pagesOf(service, "export")) yield* page.events;
  } catch (error) {
    // The files of a damaged home are still whole.
    if (!hasCode(error, "damaged")) throw error;
    failure = { error };
  }
  for await (const { events, warnings = [] } of pagesOf(service, "export.files")) {
    warnings.forEach((warning) => warn(warning));
    yield* events;
  }
  if (failure) throw failure.error;
}

/** There is at least one. */
export function recordPages(service: Service): AsyncGenerator<ResultOf<"export.records">> {
  return pagesOf(service, "export.records");
}

/** A first pass gives nothing, so that a secret on a late page stops the export before it starts. */
export async function* publicRecords(
  service: Service,
  input?: Omit<InputOf<"export.public">, "cursor">,
): AsyncGenerator<PublicRecord> {
  for (const checked of [false, true])
    for await (const page of pagesOf(service, "export.public", input)) if (checked) yield* page.records;
}
