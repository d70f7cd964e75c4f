/** What an importer yields. `place` says where in the source it was, and `key` is the same in every run. */
export type Entry = { readonly place: string } & (
  | { readonly type: "memory"; readonly key: unknown; readonly fields: unknown }
  | { readonly type: "persona"; readonly source: unknown }
  | { readonly type: "unreadable"; readonly problem: string }
);

export interface Importer {
  readonly name: string;
  /** Nothing if the text is of another format. It throws if the text is of this one and cannot be read. */
  readonly read: (text: string, file: string) => Entry[] | undefined;
}
