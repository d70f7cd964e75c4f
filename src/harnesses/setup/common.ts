import { homedir } from "node:os";
import { join } from "node:path";
import { absolutePath } from "../../machine/paths.js";
import type { Path } from "./formats/format.js";
import { JSONC } from "./formats/json.js";
import { toYaml } from "./libraries.js";
import type { Caution, SettingsFile, SubagentFormat } from "./parts.js";

/** The timeout that hooks are registered with. A hook gives up after 2 s by itself, and the rest is for starting Node on a busy machine. */
export const SECONDS = 10;
export const MILLISECONDS = SECONDS * 1000;

export const user = (...names: string[]): string => join(homedir(), ...names);
export const sharedSkills = (): string => user(".agents", "skills");
export const json = (...names: string[]): SettingsFile => ({ path: join(...names), format: JSONC });

export function fromEnv(name: string): string | undefined {
  const value = process.env[name];
  return value?.trim() ? absolutePath(value, name) : undefined;
}

/**
 * The shared folder of skills, unless a variable has moved the harness's home. A later removal without that variable
 * would not find the harness, and would delete the shared skill that it needs.
 */
export function skillsOf(home: string, usualName: string): string {
  return home === user(usualName) ? sharedSkills() : join(home, "skills");
}

export function switchedOff(file: SettingsFile, server: Path): Caution {
  return { file, at: [...server, "enabled"], when: false, say: "the server does not start" };
}

export function withFrontMatter(fields: object, text: string): string {
  return `---\n${toYaml(fields, { lineWidth: 0 })}---\n\n${text}\n`;
}

export const MARKDOWN_SUBAGENTS: SubagentFormat = {
  extension: "md",
  write: ({ name, description, prompt }) => withFrontMatter({ name, description }, prompt),
};
