import { isLoopback } from "../../core/names.js";

// What a server and `rookery login` agree on.

export const METADATA_PATH = "/.well-known/oauth-protected-resource";
export const SIGN_IN_SCOPES = ["openid", "email", "offline_access"] as const;

/** As RFC 9728 has it. */
export interface ResourceMetadata {
  readonly resource: string;
  readonly resource_name: string;
  readonly authorization_servers: readonly string[];
  readonly bearer_methods_supported: readonly string[];
  readonly scopes_supported: readonly string[];
  /** The public client that `rookery login` signs in with. */
  readonly rookery_client_id: string;
}

/** Of an address that a provider gave. Unlike a server's, it may have a query. */
export function isSecureEndpoint(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname } = new URL(address);
  return protocol === "https:" || (protocol === "http:" && isLoopback(hostname));
}
