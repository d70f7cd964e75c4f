import { PLAIN } from "../../engine/paint.js";
import type { Runner } from "../../engine/tool.js";
import { showProfile } from "../../features/agents/profile/text.js";
import { showRecord } from "../../features/records/text.js";
import { showAgentDetails } from "../../features/roster/text.js";
import { showInbox } from "../../features/work/text.js";

const RECORD = "rookery://record/";
const mimeType = "text/plain";

export const RESOURCES = [
  { uri: "rookery://inbox", name: "inbox", description: "What needs this agent now", mimeType },
  {
    uri: "rookery://profile",
    name: "profile",
    description: "Who this agent is, and the profile of its user",
    mimeType,
  },
];

export const RESOURCE_TEMPLATES = [
  {
    uriTemplate: `${RECORD}{id}`,
    name: "record",
    description: "One whole memory, todo, memo, kudos, reservation or council",
    mimeType,
  },
];

/** Nothing for an address that names no resource. */
export async function readResource(service: Runner, uri: string): Promise<string | undefined> {
  if (uri.startsWith(RECORD))
    return showRecord(await service.run("get", { id: uri.slice(RECORD.length) }), PLAIN);
  if (uri === "rookery://inbox") return showInbox(await service.run("inbox"), PLAIN);
  if (uri !== "rookery://profile") return undefined;
  const [agent, profile] = [await service.run("agent.show"), await service.run("profile.show")];
  return `You are ${showAgentDetails(agent, PLAIN)}\n\nYour user:\n${showProfile(profile, PLAIN)}`;
}
