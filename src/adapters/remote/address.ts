import { readName } from "../../core/names.js";
import { readSecureUrl } from "../api/protocol.js";
import type { Backend } from "./backend.js";

/** In one spelling. Whatever a file or a caller gave passes here before a credential is sent to it. */
export function checkedBackend({ url, workspace, ...rest }: Backend): Backend {
  return {
    ...rest,
    url: readSecureUrl(url.trim(), "url").href.replace(/\/+$/, ""),
    workspace: readName(workspace, "workspace"),
  };
}
