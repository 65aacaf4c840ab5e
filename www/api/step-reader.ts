/** Reads steps and rows from a query's output buffer. */
import type { Change, Kind, Output, Plan, Row, Step, Upsert, Value, Warning } from "./types.js";
import { double, doubleWords, Flag, Head, KINDS, Tag, type Wire } from "./wire.js";

export class StepReader {
  readonly #wire: Wire;
  readonly #width: number;
  readonly #sinkWidth: number | undefined;
  readonly #key: number[];
  /** For each encoding: `true` to fill it, `null` if it is impossible, `undefined` if it was switched off. */
  readonly #append: true | null | undefined;
  readonly #retract: true | undefined;
  readonly #upsert: true | null | undefined;
  #words: Int32Array;
  #at = 0;
  #text = "";
  #textAt = 0;
  #warnings: Warning[] = [];
  /** The header of the output that is open. */
  flags = 0;
  count = 0;

  constructor(wire: Wire, plan: Plan, outputs: readonly Output[]) {
    const names = plan.columns.map((column) => column.name);
    this.#wire = wire;
    this.#words = wire.words();
    this.#width = names.length;
    this.#sinkWidth = plan.sink?.columns.length;
    this.#key = plan.upsertKey?.map((name) => names.indexOf(name)) ?? [];
    this.#append = outputs.includes("append") ? plan.mode.every((kind) => kind === "+I") || null : undefined;
    this.#retract = outputs.includes("retract") || undefined;
    this.#upsert = outputs.includes("upsert") ? plan.upsertKey !== null || null : undefined;
  }

  open(position: number): void {
    this.#words = this.#wire.words();
    this.#at = position;
    this.flags = this.#integer();
    this.count = this.#integer();
    if (this.flags & (Flag.HasText | Flag.HasWarnings)) this.#fetchExtras();
  }

  /** Ends the reading, after which the ids in the output mean nothing. */
  close(): void {
    this.#text = "";
    if (this.flags & Flag.ShouldSweep) this.#wire.sweep();
  }

  step(): Step {
    const words = this.#words;
    const at = this.#at;
    const upserts = words[at + 1] as number;
    const sinks = words[at + 2] as number;
    const warnings = words[at + 3] as number;
    this.#at = at + 4;
    const retract = this.#changes(words[at] as number, this.#width);
    const step = {
      append: this.#append && retract.map((change) => change.row.slice()),
      retract: this.#retract && retract,
      upsert: this.#upsert && this.#upserts(upserts),
    } as Step;
    if (this.#sinkWidth !== undefined) step.sink = this.#changes(sinks, this.#sinkWidth);
    if (warnings > 0) step.warnings = this.#warnings.splice(0, warnings);
    return step;
  }

  row(width = this.#width): Row {
    // Literals are allocated far faster than arrays of a length that is not known in advance.
    if (width === 2) return [this.#value(), this.#value()];
    if (width === 3) return [this.#value(), this.#value(), this.#value()];
    const row = new Array<Value>(width);
    for (let column = 0; column < width; column++) row[column] = this.#value();
    return row;
  }

  #fetchExtras(): void {
    this.#wire.port.use((port) => {
      if (this.flags & Flag.HasText) this.#text = port.take_text();
      if (this.flags & Flag.HasWarnings) this.#warnings = port.take_warnings() as Warning[];
    });
    this.#textAt = 0;
    this.#words = this.#wire.words();
  }

  #integer(): number {
    return this.#words[this.#at++] as number;
  }

  #changes(count: number, width: number): Change[] {
    const changes = new Array<Change>(count);
    for (let index = 0; index < count; index++) {
      changes[index] = { kind: KINDS[this.#integer()] as Kind, row: this.row(width) };
    }
    return changes;
  }

  #upserts(count: number): Upsert[] {
    const columns = this.#key;
    const upserts = new Array<Upsert>(count);
    for (let index = 0; index < count; index++) {
      const op = this.#integer() ? "delete" : "upsert";
      const row = this.row();
      const key = new Array<Value>(columns.length);
      for (let part = 0; part < columns.length; part++) key[part] = row[columns[part] as number] as Value;
      upserts[index] = { op, key, row };
    }
    return upserts;
  }

  #value(): Value {
    const head = this.#integer();
    const tag: Tag = head & Head.TagMask;
    const payload = head >> Head.TagBits;
    if (tag === Tag.Integer) return payload;
    if (tag === Tag.String) return this.#wire.strings[payload] as string;
    return this.#rarerValue(tag, payload);
  }

  #rarerValue(tag: Tag, payload: number): Value {
    switch (tag) {
      case Tag.Number:
        doubleWords[0] = this.#integer();
        doubleWords[1] = this.#integer();
        return double[0] as number;
      case Tag.Boolean:
        return payload !== 0;
      case Tag.Text:
        return this.#nextText(payload);
      case Tag.NewString:
        return (this.#wire.strings[payload] = this.#value() as string);
      case Tag.BigInt:
        return BigInt(this.#nextText(payload));
      case Tag.Bytes:
        return new Uint8Array(this.#words.subarray(this.#at, (this.#at += payload)));
      case Tag.Array:
        return this.row(payload);
      case Tag.Map:
        return new Map(this.#entries(payload));
      case Tag.Object:
        return Object.fromEntries(this.#entries(payload) as [string, Value][]);
      default:
        return null;
    }
  }

  #entries(length: number): [Value, Value][] {
    return Array.from({ length }, () => [this.#value(), this.#value()]);
  }

  #nextText(length: number): string {
    return this.#text.slice(this.#textAt, (this.#textAt += length));
  }
}
