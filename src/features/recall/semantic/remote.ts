import { notWithServer, type RemoteRules } from "../../../engine/remote.js";

export const REMOTE_SWITCH: RemoteRules = {
  async run(call, input) {
    if (call.name === "semantic.on" && input.anyway) return call.onServer("semantic.status", {});
    throw notWithServer(call.name, "Whoever runs the server chooses that, with `rookery serve --semantic`.");
  },
};

/** The server embeds by itself. */
export const REMOTE_CATCH_UP: RemoteRules = {
  async run(call, input) {
    return input.ifIdle ? { embedded: 0, refused: 0, pending: 0 } : call.onServer("semantic.catchUp", input);
  },
};
