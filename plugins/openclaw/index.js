// Rookery's plugin for OpenClaw. `rookery setup openclaw` installs it and fills in the command.
import { execFile } from "node:child_process";

const COMMAND = ["rookery", "hook", "--harness", "openclaw"];
const PATIENCE_MS = 2500;
const MOST_SESSIONS = 1000;

/** The hook's reply. Memory must never fail a turn, so any trouble is an empty reply. */
async function ask(payload) {
  try {
    const output = await new Promise((resolve, reject) => {
      const options = { timeout: PATIENCE_MS, killSignal: "SIGKILL", windowsHide: true };
      const child = execFile(COMMAND[0], COMMAND.slice(1), options, (error, stdout) =>
        error ? reject(error) : resolve(stdout),
      );
      child.stdin.on("error", () => {}).end(JSON.stringify(payload));
    });
    return JSON.parse(output) ?? {};
  } catch {
    return {};
  }
}

const isText = (value) => typeof value === "string" && value !== "";

export default {
  id: "rookery",
  name: "Rookery",
  register(api) {
    // Compaction and a session's end do not always name the workspace, and the gateway's own folder is not it.
    const workspaces = new Map();

    function on(name, fieldsOf = () => ({}), answer = () => undefined) {
      api.on(name, async (event = {}, context = {}) => {
        const session = event.sessionId ?? context.sessionId ?? event.sessionKey ?? context.sessionKey;
        const cwd = context.workspaceDir ?? event.cwd ?? workspaces.get(session);
        workspaces.delete(session);
        workspaces.set(session, cwd);
        if (workspaces.size > MOST_SESSIONS) workspaces.delete(workspaces.keys().next().value);
        return answer(await ask({ hook_event_name: name, session_id: session, cwd, ...fieldsOf(event) }));
      });
    }

    on(
      "before_prompt_build",
      (event) => ({ prompt: event.currentUserMessage ?? event.prompt }),
      ({ context }) => (isText(context) ? { prependContext: context } : undefined),
    );
    on(
      "before_agent_finalize",
      (event) => ({
        last_assistant_message: event.lastAssistantMessage,
        stop_hook_active: event.stopHookActive === true,
      }),
      ({ continue: reason }) =>
        isText(reason)
          ? {
              action: "revise",
              reason,
              retry: { instruction: reason, idempotencyKey: "rookery", maxAttempts: 1 },
            }
          : undefined,
    );
    on("before_compaction");
    on("session_end");
  },
};
