import type { ForeignDatabase } from "../../store/sqlite/foreign.js";
import type { Source, SourceFile } from "./formats/source.js";
import type { ImportTally } from "./tally.js";

/** The same source. The tally hears of each file in which a private tag without its partner cut a text short. */
export function tellingOfUnpaired(source: Source, tally: ImportTally): Source {
  const known = new Map<SourceFile, SourceFile>();
  const telling = (file: SourceFile): SourceFile => {
    if (!known.has(file)) known.set(file, tellingFile(file, tally));
    return known.get(file)!;
  };
  return {
    path: source.path,
    only: source.only && telling(source.only),
    files: source.files.map(telling),
    file(name) {
      const file = source.file(name);
      return file && telling(file);
    },
  };
}

function tellingFile(file: SourceFile, tally: ImportTally): SourceFile {
  const { name, size, modifiedAt } = file;
  const onUnpaired = (place = name): void => tally.shortened(place);
  return {
    name,
    size,
    modifiedAt,
    onUnpaired,
    bytes: () => file.bytes(),
    async database(): Promise<ForeignDatabase | undefined> {
      const database = await file.database();
      return (
        database && {
          userVersion: database.userVersion,
          columns: (table) => database.columns(table),
          rows: (table, orderBy) => database.rows(table, orderBy),
          onUnpaired,
        }
      );
    },
  };
}
