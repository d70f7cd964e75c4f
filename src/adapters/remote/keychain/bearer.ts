import type { Backend } from "../backend.js";
import type { Bearer } from "../connection.js";
import { type Credential, isDue } from "../stored.js";
import { askKeychain } from "./ask.js";

/** The keychain is asked again only when the token is about to expire, or was refused. */
export function storedBearer(backend: Backend, agent: string | undefined): Bearer {
  let held: Credential | undefined;
  let asking: Promise<Credential> | undefined;
  return async (refused) => {
    if (held && !isDue(held, refused)) return held.token;
    asking ??= askKeychain("current", backend, { agent, refused }).finally(() => (asking = undefined));
    held = await asking;
    return held.token;
  };
}
