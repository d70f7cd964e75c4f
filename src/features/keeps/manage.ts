import { constants, copyFileSync, existsSync, statSync } from "node:fs";
import { join, parse } from "node:path";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { localDay } from "../../core/time.js";
import { nonBlankText, phrase, required } from "../../engine/fields.js";
import { operation } from "../../engine/operation.js";
import { homeOf } from "../../engine/workplace.js";
import { findKeep, requireKeeper, withKeeps } from "./choose.js";
import { fileAt } from "./git/explain.js";
import { readKeeps, saveKeep, writeKeeps } from "./git/keep.js";
import { ARCHIVE_FOLDER, ownFolder } from "./git/layout.js";
import { locate } from "./locate.js";
import { SETTINGS, withSettings } from "./settings.js";
import { type KeepSummary, summaryOfKeep } from "./status.js";

export const KEEP_NAME = phrase(
  "Its name or folder: the one around you, your own or the only one, unless given",
  LIMITS.pathBytes,
);

export const setKeep = operation({
  summary: "Change a keep's settings. Its caps are in its .rookery/keep.json",
  fields: { keep: KEEP_NAME, ...SETTINGS },
  readOnly: false,
  run: (context, { keep: named, ...settings }): Promise<KeepSummary> =>
    withKeeps(context, async () => {
      const found = findKeep(context, named);
      requireKeeper(context, found);
      const keep = await withSettings(context, found, settings);
      saveKeep(homeOf(context), keep);
      return summaryOfKeep(context, keep);
    }),
});

export const removeKeep = operation({
  summary: "Stop syncing a keep. Its folder, its remote and every record stay",
  fields: { keep: KEEP_NAME },
  readOnly: false,
  run: (context, input): Promise<{ name: string; folder: string }> =>
    withKeeps(context, async () => {
      const keep = findKeep(context, input.keep);
      requireKeeper(context, keep);
      const home = homeOf(context);
      writeKeeps(
        home,
        readKeeps(home).filter((other) => other.name !== keep.name),
      );
      return { name: keep.name, folder: keep.folder };
    }),
});

export const archiveFile = operation({
  summary:
    "Copy a file of a keep or of its MEMFS to the keep's archive, where no cap applies, before you trim it",
  fields: {
    file: required(nonBlankText("Its path, from here or from your keep's folder", LIMITS.pathBytes)),
  },
  readOnly: false,
  async run(context, input): Promise<{ file: string; copy: string }> {
    const place = locate(context, input.file);
    const [{ keep, path, inMemfs }, file] = [place, fileAt(place)];
    if (!statSync(file, { throwIfNoEntry: false })?.isFile())
      throw new RookeryError("not_found", `There is no file ${file}.`, "Name a file of the keep.");
    const { dir, name: stem, ext } = parse(path);
    const folder = ownFolder(
      keep.folder,
      [ARCHIVE_FOLDER, inMemfs && "memfs", dir].filter(Boolean).join("/"),
    );
    const numbered = (number: number): string =>
      join(folder, `${stem}-${localDay(context.now)}${number > 1 ? `-${number}` : ""}${ext}`);
    let number = 1;
    while (existsSync(numbered(number))) number += 1;
    copyFileSync(file, numbered(number), constants.COPYFILE_EXCL);
    return { file, copy: numbered(number) };
  },
});
