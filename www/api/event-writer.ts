/** Writes events into a query's input buffer. It checks their shape; the engine checks their values' types. */
import { classOf, describe } from "./arguments.js";
import { ChangelogError } from "./error.js";
import { Lookahead } from "./lookahead.js";
import type { DeclaredTable } from "./replay-types.js";
import type { Kind } from "./types.js";
import { double, doubleWords, Head, KINDS, Operation, Tag, type Wire } from "./wire.js";

const FIRST_WORDS = 1 << 8;
const KEPT_WORDS = 1 << 16;
/** Far below the limit on the length of a string. */
const SURELY_SHORT = 1 << 20;
/** Deeper than any type that a script may declare. */
const MAX_DEPTH = 100;

interface Source {
  position: number;
  names: string[];
  columns: Map<string, number>;
  /** Whether each column keeps its strings as they are, so that interning them pays. */
  keepsStrings: boolean[];
  /** The first such column, or -1. */
  firstString: number;
  /** Where an object's values are put in column order. */
  values: unknown[];
}

type Fields = Record<string, unknown>;

function malformed(message: string, hint: string): ChangelogError {
  return new ChangelogError("input", message, { hint });
}

function operationOf({ op, kind }: Fields): Operation {
  if (op === "insert") return Operation.Insert;
  if (op === "update") return Operation.Update;
  if (op === "delete") return Operation.Delete;
  if (op === "upsert") return Operation.Upsert;
  if (op === "watermark") return Operation.Watermark;
  if (op !== undefined) {
    throw malformed(`\`op\` is ${describe(op)}`, 'use "insert", "update", "delete", "upsert" or "watermark"');
  }
  if (KINDS.includes(kind as Kind)) return Operation.Message + KINDS.indexOf(kind as Kind);
  if (kind !== undefined) throw malformed(`\`kind\` is ${describe(kind)}`, 'use "+I", "-U", "+U" or "-D"');
  throw malformed("the event has no `op` or `kind`", 'wrap a row as `{ op: "insert", row }`');
}

function fitsHead(number: number): boolean {
  return Object.is((number << Head.TagBits) >> Head.TagBits, number);
}

/** The JavaScript engine's one copy of a name, which it compares with what `for…in` gives by address alone. */
function asPropertyName(name: string): string {
  return Object.keys({ [name]: 0 })[0] as string;
}

export class EventWriter {
  readonly #wire: Wire;
  readonly #tables: DeclaredTable[];
  readonly #sources = new Map<string | undefined, Source>();
  readonly #lookahead = new Lookahead();
  #lastName: unknown;
  #lastSource: Source | undefined;
  #words: Int32Array;
  /** The input buffer among `#words`, and the next word to write. */
  #start = 0;
  #end = 0;
  #at = 0;

  constructor(wire: Wire) {
    this.#wire = wire;
    this.#tables = wire.port.use((port) => port.tables() as DeclaredTable[]);
    this.#words = wire.words();
  }

  begin(): void {
    this.#at = this.#start;
    this.#lookahead.forget();
    this.#words = this.#wire.words();
  }

  /** Gives back the room that a large batch took. */
  shrink(): void {
    if (this.#end - this.#start > KEPT_WORDS) this.#resize(KEPT_WORDS);
  }

  /** Reads ahead in a batch, guessing that its next events are for the same table as the last. */
  anticipate(events: readonly unknown[], from: number): void {
    const column = this.#lastSource?.names[Math.max(this.#lastSource.firstString, 0)];
    if (column !== undefined) this.#lookahead.read(events, from, column, this.#wire);
  }

  write(event: unknown): void {
    if (typeof event !== "object" || event === null) {
      throw malformed(`the event is ${describe(event)}`, 'give an object such as `{ op: "insert", row }`');
    }
    const fields = event as Fields;
    const operation = operationOf(fields);
    const source = this.#source(fields.table);
    this.#head(operation, source.position);
    if (operation === Operation.Update) {
      this.#row(fields.before, "before", source);
      this.#row(fields.after, "after", source);
    } else if (operation === Operation.Watermark) {
      this.#value(fields.time, false, 0);
    } else {
      this.#row(fields.row, "row", source);
    }
  }

  #source(name: unknown): Source {
    if (name === this.#lastName && this.#lastSource) return this.#lastSource;
    if (name !== undefined && typeof name !== "string") {
      throw malformed(`\`table\` is ${describe(name)}`, "give the name of a table");
    }
    this.#lastSource = this.#sources.get(name) ?? this.#findSource(name);
    this.#lastName = name;
    return this.#lastSource;
  }

  #findSource(name: string | undefined): Source {
    const position = this.#wire.port.use((port) => port.find_table(name));
    this.#words = this.#wire.words();
    const columns = this.#tables[position]?.columns ?? [];
    const keepsStrings = columns.map((column) => /^(STRING|VARCHAR|CHAR)/.test(column.type));
    const source = {
      position,
      names: columns.map((column) => asPropertyName(column.name)),
      columns: new Map(columns.map((column, index) => [column.name, index])),
      keepsStrings,
      firstString: keepsStrings.indexOf(true),
      values: columns.map(() => undefined),
    };
    this.#sources.set(name, source);
    return source;
  }

  #row(row: unknown, field: string, source: Source): void {
    if (Array.isArray(row)) this.#values(row, source);
    else if (!this.#usualRow(row, source)) this.#objectRow(row, field, source);
  }

  /** Writes an object that has every column in order, each a small integer or a known string. It gives up on others. */
  #usualRow(row: unknown, { names, keepsStrings, firstString }: Source): boolean {
    const words = this.#words;
    const width = names.length;
    let at = this.#at;
    if (typeof row !== "object" || at + width >= this.#end) return false;
    words[at++] = (width << Head.TagBits) | Tag.Array;
    let column = 0;
    for (const name in row) {
      if (names[column] !== name) return false;
      const value = (row as Fields)[name];
      const foreseen = column === firstString ? this.#lookahead.take(value) : undefined;
      if (foreseen !== undefined) {
        words[at++] = (foreseen << Head.TagBits) | Tag.String;
      } else if (typeof value === "number" && fitsHead(value)) {
        words[at++] = (value << Head.TagBits) | Tag.Integer;
      } else {
        const id = typeof value === "string" && keepsStrings[column] ? this.#wire.ids[value] : undefined;
        if (id === undefined) return false;
        words[at++] = (id << Head.TagBits) | Tag.String;
      }
      column++;
    }
    if (column === 0 || column < width) return false;
    this.#at = at;
    return true;
  }

  #objectRow(row: unknown, field: string, source: Source): void {
    const { names, values } = source;
    let given = 0;
    if (typeof row === "object") {
      for (const name in row) {
        const column = names[given] === name ? given : source.columns.get(name);
        if (column === undefined) return this.#unknownColumn(name);
        values[column] = (row as Fields)[name];
        given++;
      }
    }
    if (given < names.length) this.#completeRow(row, field, source);
    this.#values(values, source);
  }

  /** Reads what `for…in` missed: a class's getters, or nothing, which is NULL. */
  #completeRow(row: unknown, field: string, { names, values }: Source): void {
    if (classOf(row) !== "Object") {
      const hint = "give an array in column order, or an object keyed by column name";
      throw malformed(row === undefined ? `the event has no \`${field}\`` : `\`${field}\` is ${describe(row)}`, hint);
    }
    for (const [column, name] of names.entries()) {
      const isInherited = name in Object.prototype && !Object.hasOwn(row as Fields, name);
      values[column] = isInherited ? undefined : (row as Fields)[name];
    }
  }

  /** Leaves the complaint to the engine, which can suggest the column that was meant. */
  #unknownColumn(name: string): void {
    this.#head(Tag.Object, 1);
    this.#head(Tag.Text, this.#stash(name));
  }

  #values(values: readonly unknown[], { keepsStrings }: Source): void {
    this.#head(Tag.Array, Math.min(values.length, Head.MostPayload));
    // A row of the wrong length is refused on its length alone.
    for (let column = 0; column < keepsStrings.length; column++) {
      this.#value(values[column], keepsStrings[column] as boolean, 0);
    }
  }

  #value(value: unknown, keepsString: boolean, depth: number): void {
    if (typeof value === "number") {
      if (fitsHead(value)) this.#head(Tag.Integer, value);
      else this.#double(Tag.Number, value);
    } else if (typeof value !== "string") this.#rarerValue(value, depth);
    else if (keepsString) this.#head(Tag.String, this.#wire.ids[value] ?? this.#intern(value));
    else this.#head(Tag.Text, this.#stash(value));
  }

  #rarerValue(value: unknown, depth: number): void {
    if (value === null || value === undefined) return this.#head(Tag.Null, 0);
    if (typeof value === "boolean") return this.#head(Tag.Boolean, Number(value));
    if (typeof value === "bigint") return this.#head(Tag.BigInt, this.#stash(value.toString()));
    if (depth > MAX_DEPTH) {
      throw new ChangelogError("limit", `a value is nested more than ${MAX_DEPTH} deep, or contains itself`);
    }
    switch (classOf(value)) {
      case "Array":
        this.#head(Tag.Array, (value as unknown[]).length);
        for (const item of value as unknown[]) this.#value(item, true, depth + 1);
        return;
      case "Object":
        return this.#entries(Tag.Object, Object.entries(value), depth);
      case "Map":
        return this.#entries(Tag.Map, [...(value as Map<unknown, unknown>)], depth);
      case "Date":
        return this.#double(Tag.Date, (value as Date).getTime());
      case "Uint8Array":
        return this.#bytes(value as Uint8Array);
      default:
        throw malformed(`${describe(value)} is not a SQL value`, "give a number, a string, a boolean or null");
    }
  }

  #entries(tag: Tag, entries: [unknown, unknown][], depth: number): void {
    this.#head(tag, entries.length);
    for (const part of entries.flat()) this.#value(part, true, depth + 1);
  }

  #bytes(bytes: Uint8Array): void {
    this.#head(Tag.Bytes, bytes.length);
    if (this.#at + bytes.length > this.#end) this.#grow(bytes.length);
    this.#words.set(bytes, this.#at);
    this.#at += bytes.length;
  }

  #head(tag: Tag | Operation, payload: number): void {
    if (this.#at === this.#end) this.#grow(1);
    this.#words[this.#at++] = (payload << Head.TagBits) | tag;
  }

  #double(tag: Tag, number: number): void {
    this.#head(tag, 0);
    if (this.#at + 2 > this.#end) this.#grow(2);
    double[0] = number;
    this.#words[this.#at++] = doubleWords[0] as number;
    this.#words[this.#at++] = doubleWords[1] as number;
  }

  #grow(extra: number): void {
    const needed = this.#at - this.#start + extra;
    this.#resize(Math.max(FIRST_WORDS, 2 ** Math.ceil(Math.log2(needed))));
  }

  #resize(length: number): void {
    const start = this.#wire.port.use((port) => port.resize_input(length));
    this.#at += start - this.#start;
    this.#start = start;
    this.#end = start + length;
    this.#words = this.#wire.words();
  }

  #intern(text: string): number {
    if (!text.isWellFormed()) {
      throw malformed(`${describe(text)} holds half of a surrogate pair`, "call `toWellFormed()` on it");
    }
    this.#checkLength(text);
    const id = this.#wire.port.use((port) => port.intern(text));
    this.#words = this.#wire.words();
    this.#wire.remember(text, id);
    return id;
  }

  #checkLength(text: string): void {
    if (text.length > SURELY_SHORT) this.#wire.port.use((port) => port.check_length(text));
  }

  #stash(text: string): number {
    this.#checkLength(text);
    const position = this.#wire.port.use((port) => port.stash(text));
    this.#words = this.#wire.words();
    return position;
  }
}
