import type { SignInClient } from "../oauth/client.js";

/** A refresh token goes only to the provider that gave it, whatever the server says later. */
export interface Renewal extends SignInClient {
  readonly token: string;
}

export interface Credential {
  readonly token: string;
  /** In milliseconds, by this machine's clock. */
  readonly expires?: number;
  readonly renewAt?: number;
  readonly renewal?: Renewal;
}

/** The keychain has a list of these for each server and workspace. */
export interface Stored extends Credential {
  /** Without the member's name. The member's own has none. */
  readonly agent?: string;
}

export function chooseCredential(all: readonly Stored[], agent: string | undefined): Stored | undefined {
  const of = (id: string | undefined): Stored | undefined => all.find((one) => one.agent === id);
  return of(agent) ?? of(undefined) ?? (agent === undefined && all.length === 1 ? all[0] : undefined);
}

export function isDue({ token, renewAt = Infinity }: Credential, refused: string | undefined): boolean {
  return token === refused || renewAt <= Date.now();
}
