import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { at, textAt } from "../../core/objects.js";
import { parsed } from "../hook/input.js";
import type { Payload } from "../hook/payload.js";

// Who is in a conversation of Hermes. Its events name the platform and the sender, but not the kind of chat.

/** A terminal, an editor or the desktop app: only the user is there. */
function isUsersOwnPlatform(platform: string): boolean {
  return ["", "cli", "local", "tui", "desktop", "acp"].includes(platform.toLowerCase());
}

export function isChatShell(env: NodeJS.ProcessEnv): boolean {
  return !isUsersOwnPlatform(env.HERMES_SESSION_PLATFORM ?? "");
}

/** `before` is the verdict on the conversation's last prompt. What cannot be told counts as shared. */
export function isShared(payload: Payload, before: boolean | undefined, env: NodeJS.ProcessEnv): boolean {
  const said = (name: string): string | undefined => textAt(payload, [`extra.${name}`, name]);
  const platform = said("platform") ?? env.HERMES_SESSION_PLATFORM;
  if (payload.hook_event_name !== "pre_llm_call" && before !== undefined) return before;
  // A tool's event names no platform, and a subagent's does not name its parent's.
  if (!platform || platform === "subagent") return env._HERMES_GATEWAY === "1";
  if (isUsersOwnPlatform(platform)) return false;
  const sender = at(payload, "extra.sender_id");
  const isOwner = ownersOn(platform, env).some((owner) => owner === String(sender));
  return !(isOwner && isOneToOne(said("session_id"), platform, env));
}

/** Hermes knows no owner. The only user whom it lets in is taken for that. */
function ownersOn(platform: string, env: NodeJS.ProcessEnv): string[] {
  const listed = (name: string): string[] => env[name]?.split(/[\s,]+/).filter(Boolean) ?? [];
  const named = listed("ROOKERY_OWNER").filter((entry) => entry.startsWith(`${platform}:`));
  if (named.length > 0) return named.map((entry) => entry.slice(platform.length + 1));
  const allowed = listed(`${platform.toUpperCase()}_ALLOWED_USERS`);
  return allowed.length === 1 ? allowed : [];
}

/** By the gateway's own list of its conversations. */
function isOneToOne(session: string | undefined, platform: string, env: NodeJS.ProcessEnv): boolean {
  const file = join(env.HERMES_HOME || join(homedir(), ".hermes"), "sessions", "sessions.json");
  const entries = Object.values((existsSync(file) && parsed(readFileSync(file, "utf8"))) || {});
  const chats = entries.filter((entry) => session !== undefined && at(entry, "session_id") === session);
  // Slack's group messages are "dm" too. Only a chat of two has an id that starts with D.
  const isOfTwo = (chat: unknown): boolean =>
    at(chat, "chat_type") === "dm" &&
    (platform !== "slack" || /:dm:(?:\w+:)?D/.test(String(at(chat, "session_key"))));
  return chats.length > 0 && chats.every(isOfTwo);
}
