import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { pipeline } from "node:stream/promises";
import { invalidField, systemCode } from "../../../core/errors.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";
import { pathInProject } from "../../../machine/paths.js";
import type { FileAnchor } from "../rules/memory.js";

/** A file's path from the project's root, or its whole path outside any project, and its hash. */
export async function anchorFile(file: string, root: string | undefined): Promise<FileAnchor> {
  try {
    const stats = await stat(file);
    if (!stats.isFile())
      throw invalidField("files", `names ${file}, which is not a file`, "Name a file, or use a tag.");
    if (stats.size > LIMITS.anchoredFileBytes) {
      throw invalidField(
        "files",
        `names ${file}, which is over ${describeBytes(LIMITS.anchoredFileBytes)}`,
        "Use a tag.",
      );
    }
    const path = pathInProject(file, root);
    if (root !== undefined && isAbsolute(path)) {
      throw invalidField(
        "files",
        `names ${file}, which is outside the project`,
        `Name a file under ${root}, or use a tag.`,
      );
    }
    const hash = createHash("sha256");
    await pipeline(createReadStream(file), hash);
    return { path, hash: hash.digest("hex") };
  } catch (error) {
    const code = systemCode(error);
    if (code === undefined) throw error;
    throw invalidField("files", `names ${file}, which cannot be read (${code})`, "Check the path.");
  }
}
