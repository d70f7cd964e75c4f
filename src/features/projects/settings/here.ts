import { stateOf } from "../../../engine/find.js";
import type { Context } from "../../../engine/operation.js";
import type { Snapshot } from "../../../store/port.js";
import type { PageFolder } from "../port.js";
import { type Settings, settingsRecordId } from "./rules.js";

export async function settingsOf({ principal }: Context, snapshot: Snapshot): Promise<Settings | undefined> {
  return principal.person === undefined ? undefined : stateOf(snapshot, settingsRecordId(principal.person));
}

export function isInUse(folder: PageFolder, choice: { readonly on: boolean } | undefined): boolean {
  return folder.exists && !folder.waits && (choice?.on ?? !folder.needsConsent);
}
