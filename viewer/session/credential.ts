// Storage belongs to one host and port, and the browser never sends it by itself. A cookie is neither.

export interface Credential {
  readonly workspace: string;
  readonly token: string;
  /** Of a token that was made for this browser, and so ends with signing out. */
  readonly id?: string;
}

const KEY = "rookery.credential";

export function storedCredential(): Credential | undefined {
  return JSON.parse(localStorage.getItem(KEY) ?? "null") ?? undefined;
}

export function storeCredential(credential: Credential | undefined): void {
  if (credential) localStorage.setItem(KEY, JSON.stringify(credential));
  else localStorage.removeItem(KEY);
}

export function onSignedOutElsewhere(act: () => void): void {
  addEventListener("storage", ({ key, newValue }) => {
    if (key === KEY && newValue === null) act();
  });
}

/** Gives the address's query, and takes it out of the address bar and the tab's history. */
export function takeQuery(): URLSearchParams {
  const query = new URLSearchParams(location.search);
  history.replaceState(history.state, "", location.pathname + location.hash);
  return query;
}
