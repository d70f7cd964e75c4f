import type { Actor } from "../../core/actors.js";
import type { KeepStatus } from "../../features/keeps/status.js";
import type { ProjectSummary } from "../../features/projects/list.js";
import type { HarnessStatus } from "../../harnesses/setup/text.js";
import type { Check } from "../../store/port.js";
import type { Pending } from "../oauth/client.js";

// What the viewer's page and its servers agree on, beside the API.

/** `settings.json`, beside the page. It needs no token. */
export interface ViewerSettings {
  readonly mode: "local" | "team";
  /** The team has an OpenID provider. */
  readonly hasProvider?: boolean;
}

/** What `sign-in/start` gives on a team's server. The page sends it to `sign-in/finish`, with the provider's `query`. */
export interface StartedSignIn extends Pending {
  readonly address: string;
}

/** What `whoami` gives on the server of `rookery ui`. */
export interface LocalIdentity {
  /** `local`, or the workspace that the home uses. */
  readonly workspace: string;
  readonly actor: Actor;
  /** The repository in which the command was started. */
  readonly project?: Pick<ProjectSummary, "name" | "marks">;
}

/** What `health` gives on the server of `rookery ui`. */
export interface Health {
  /** Those of `doctor`, but for the harnesses. */
  readonly checks: readonly Check[];
  readonly keeps: readonly KeepStatus[];
  /** Those that are installed. */
  readonly harnesses: readonly HarnessStatus[];
}
