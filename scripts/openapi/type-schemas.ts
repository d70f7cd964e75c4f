import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { SymbolFlags, type Type, TypeFlags, type TypeReference, type UnionType } from "typescript/sync";
import { described, object, ref, type Schema } from "./schema.js";
import type { Sources } from "./sources.js";

const PLAIN = [
  [TypeFlags.StringLike, "string"],
  [TypeFlags.NumberLike, "number"],
  [TypeFlags.BooleanLike, "boolean"],
  [TypeFlags.Null, "null"],
  [TypeFlags.NonPrimitive, "object"],
] as const;

/** Turns types into the schemas of their JSON. Those that the project has named become components. */
export class TypeSchemas {
  readonly components: Record<string, Schema> = {};
  readonly #sources: Sources;
  readonly #reserved: readonly string[];
  readonly #names = new Map<number, string>();

  /** `reserved` are the names of components that are no types. */
  constructor(sources: Sources, reserved: readonly string[]) {
    this.#sources = sources;
    this.#reserved = reserved;
  }

  of(type: Type): Schema {
    const known = this.#names.get(type.id);
    if (known !== undefined) return ref(known);
    const named = this.#named(type);
    if (!named) return this.#shapeOf(type);

    const name = [named.name, pascalCase(basename(named.file, ".ts")) + named.name].find(
      (one) => !Object.hasOwn(this.components, one) && !this.#reserved.includes(one),
    );
    if (name === undefined) throw new Error(`Too many types are called ${named.name}. Rename one.`);
    // Before its shape is made, since that may lead back to it.
    this.#names.set(type.id, name);
    this.components[name] = {};
    this.components[name] = { ...described({}, named.comment), ...this.#shapeOf(type) };
    return ref(name);
  }

  /** `Page<Hit>` is called `PageOfHit`. With an argument that has no name, it has none either. */
  #named(type: Type): { name: string; file: string; comment: string } | undefined {
    const alias = type.getAliasSymbol();
    const symbol = alias ?? type.getSymbol();
    if (!symbol || !(symbol.flags & (SymbolFlags.TypeAlias | SymbolFlags.Interface))) return undefined;
    const file = this.#sources.ownFileOf(symbol);
    if (file === undefined) return undefined;
    const given = alias ? type.getAliasTypeArguments() : this.#argumentsOf(type);
    const names = given.map((argument) => this.#named(argument)?.name);
    if (names.includes(undefined)) return undefined;
    const name = names.length === 0 ? symbol.name : `${symbol.name}Of${names.join("And")}`;
    return { name, file, comment: this.#sources.commentOn(symbol) };
  }

  #argumentsOf(type: Type): readonly Type[] {
    return type.isTypeReference() ? this.#sources.checker.getTypeArguments(type) : [];
  }

  #shapeOf(type: Type): Schema {
    const { checker } = this.#sources;
    if (type.isErrorType()) throw new Error("A type does not compile. Run `npm run typecheck`.");
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return {};
    if (type.isLiteralType()) return { const: type.value };
    if (type.isUnionType()) return this.#union(type);
    if (type.isIntersectionType()) return { allOf: type.getTypes().map((part) => this.of(part)) };
    const plain = PLAIN.find(([flags]) => type.flags & flags);
    if (plain) return { type: plain[1] };
    if (checker.isArrayType(type) || checker.isTupleType(type)) {
      const items = checker.getTypeArguments(type as TypeReference).map((item) => this.of(item));
      if (checker.isArrayType(type)) return { type: "array", items: items[0] };
      return { type: "array", prefixItems: items, minItems: items.length, maxItems: items.length };
    }
    if (type.getSymbol()?.name === "Date") return { type: "string", format: "date-time" };
    if (type.isObjectType() && type.getCallSignatures().length === 0) return this.#object(type);
    throw new Error(`JSON cannot hold ${checker.typeToString(type)}.`);
  }

  #union(type: UnionType): Schema {
    const members = type.getTypes().filter((member) => !isAbsent(member));
    // The compiler spreads a named union out in one that holds it, and gives it back this way.
    const present = type.getNonNullableType();
    if (present.id !== type.id && !members.some(({ flags }) => flags & TypeFlags.Null))
      return this.of(present);

    const values = members.flatMap((member) => (member.isLiteralType() ? [member.value] : []));
    const others = members.filter((member) => !member.isLiteralType()).map((member) => this.of(member));
    const literals = [...new Set(values.map((value) => typeof value))].map((kind) => {
      const some = values.filter((value) => typeof value === kind);
      return kind === "boolean" && some.length === 2 ? { type: kind } : { type: kind, enum: some };
    });
    return anyOf([...literals, ...others]);
  }

  #object(type: Type): Schema {
    const properties: Record<string, Schema> = {};
    const required = [];
    for (const property of type.getProperties()) {
      const held = this.#sources.checker.getTypeOfSymbol(property);
      if (isAbsent(held)) continue;
      properties[property.name] = described(this.of(held), this.#sources.commentOn(property));
      const mayLack =
        property.flags & SymbolFlags.Optional || (held.isUnionType() && held.getTypes().some(isAbsent));
      if (!mayLack) required.push(property.name);
    }
    const rest = type.getIndexInfos()[0]?.valueType;
    return {
      ...(Object.keys(properties).length > 0 ? object(properties, required) : { type: "object" }),
      ...(rest && { additionalProperties: this.of(rest) }),
    };
  }
}

/** The compiler turns `(A | B) & C` into `(A & C) | (B & C)`. This says `C` once again. */
function anyOf(choices: Schema[]): Schema {
  if (choices.length === 1) return choices[0]!;
  const parts = choices.map(({ allOf }) => (allOf ?? []) as Schema[]);
  const last = parts[0]!.at(-1);
  if (!parts.every((some) => some.length > 1 && isDeepStrictEqual(some.at(-1), last)))
    return { anyOf: choices };
  return {
    allOf: [anyOf(parts.map((some) => (some.length === 2 ? some[0]! : { allOf: some.slice(0, -1) }))), last],
  };
}

function isAbsent({ flags }: Type): boolean {
  return Boolean(flags & (TypeFlags.Undefined | TypeFlags.Void | TypeFlags.Never));
}

function pascalCase(name: string): string {
  return name.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
}
