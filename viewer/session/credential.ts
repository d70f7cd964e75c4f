// Storage belongs to one host and port, and the browser never sends it by itself. A cookie is neither.

export interface Credential {
  readonly workspace: string;
  readonly token: string;
}

const KEY = "rookery.credential";

export function storedCredential(): Credential | undefined {
  return JSON.parse(localStorage.getItem(KEY) ?? "null") ?? undefined;
}

export function storeCredential(credential: Credential | undefined): void {
  if (credential) localStorage.setItem(KEY, JSON.stringify(credential));
  else localStorage.removeItem(KEY);
}

/** Gives the address's query, and takes it out of the address bar and the tab's history. */
export function takeQuery(hash = location.hash): URLSearchParams {
  const query = new URLSearchParams(location.search);
  history.replaceState(history.state, "", location.pathname + hash);
  return query;
}
