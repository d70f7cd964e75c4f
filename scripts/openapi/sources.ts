import { fileURLToPath } from "node:url";
import {
  API,
  type Checker,
  type Symbol as Declared,
  type Program,
  SymbolFlags,
  type Type,
} from "typescript/sync";

const ROOT = new URL("../../", import.meta.url);

/** The project's types, as its compiler sees them. It owns the compiler's process. */
export class Sources {
  readonly checker: Checker;
  readonly #program: Program;
  readonly #api = new API({ cwd: fileURLToPath(ROOT) });

  constructor() {
    const [project] = this.#api.createSnapshot({ openProjects: [fileOf("tsconfig.json")] }).getProjects();
    this.checker = project!.checker;
    this.#program = project!.program;
  }

  /** An exported type, or the type of an exported value. */
  exported(path: string, name: string): Type {
    const { checker } = this;
    const module = checker.getSymbolOfSourceFile(fileOf(path));
    const symbol = module && checker.getMemberInModuleExports(module, name);
    if (!symbol) throw new Error(`${path} does not export ${name}.`);
    return symbol.flags & SymbolFlags.Type
      ? checker.getDeclaredTypeOfSymbol(symbol)
      : checker.getTypeOfSymbol(symbol);
  }

  /** The type at a path of properties, where each is present. */
  within(type: Type, ...names: string[]): Type {
    return names.reduce(
      (outer, name) => this.checker.getTypeOfPropertyOfType(outer, name)!.getNonNullableType(),
      type,
    );
  }

  /** What an asynchronous function gives. */
  resultOf(type: Type): Type {
    return this.checker.getAwaitedType(type.getCallSignatures()[0]!.getReturnType())!;
  }

  commentOn(symbol: Declared): string {
    return symbol.getDocumentationComment(this.checker).replace(/\s+/g, " ").trim();
  }

  /** The file that declares it, unless that is the language's or a dependency's. */
  ownFileOf(symbol: Declared): string | undefined {
    const file = symbol.declarations[0]?.resolve()?.getSourceFile();
    if (!file || this.#program.isSourceFileDefaultLibrary(file)) return undefined;
    return this.#program.isSourceFileFromExternalLibrary(file) ? undefined : file.fileName;
  }

  close(): void {
    this.#api.close();
  }
}

function fileOf(path: string): string {
  return fileURLToPath(new URL(path, ROOT));
}
