/**
 * Finds the ids of a batch's next strings before their rows are written. Writing a row is mostly waiting for memory:
 * for the row, for its string, and for the string's id. In loops this tight, the waits of many rows overlap.
 */
import type { Wire } from "./wire.js";

/** How many events are read ahead at once. */
export const LOOKAHEAD = 64;

type Rows = Partial<Record<"row" | "before" | "after", Record<string, unknown> | null>> | null | undefined;

export class Lookahead {
  /** One column's value in each of the next rows. */
  readonly #values: unknown[] = new Array(2 * LOOKAHEAD).fill(null);
  readonly #ids: (number | undefined)[] = new Array<undefined>(2 * LOOKAHEAD).fill(undefined);
  #next = 0;
  #count = 0;

  read(events: readonly unknown[], from: number, column: string, wire: Wire): void {
    const [values, ids, known, strings] = [this.#values, this.#ids, wire.ids, wire.strings];
    let count = 0;
    for (let at = from; at < Math.min(events.length, from + LOOKAHEAD); at++) {
      const event = events[at] as Rows;
      values[count++] = (event?.row ?? event?.before)?.[column];
      if (event?.after) values[count++] = event.after[column];
    }
    for (let at = 0; at < count; at++) if (typeof values[at] !== "string") values[at] = null;
    for (let at = 0; at < count; at++) ids[at] = values[at] === null ? undefined : known[values[at] as string];
    // Only for the cache: these strings will probably come out again.
    for (let at = 0; at < count; at++) if (strings[ids[at] ?? 0] === undefined) ids[at] = undefined;
    this.#next = 0;
    this.#count = count;
  }

  /** The id of the next row's value, if that is what was read and it had one. */
  take(value: unknown): number | undefined {
    return this.#next < this.#count && this.#values[this.#next++] === value ? this.#ids[this.#next - 1] : undefined;
  }

  /** Ids may be given to other strings once a batch has run. */
  forget(): void {
    this.#count = 0;
  }
}
