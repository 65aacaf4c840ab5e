/** A query in the engine, with the writer and the reader of its buffers. */
import { checkArgument, checkOptions, count, describe, listOf, oneOf, text } from "./arguments.js";
import { Handle, recover } from "./engine.js";
import { ChangelogError } from "./error.js";
import { EventWriter } from "./event-writer.js";
import { LOOKAHEAD } from "./lookahead.js";
import { StepReader } from "./step-reader.js";
import type { Output, Plan, QueryOptions, Row, Step } from "./types.js";
import { Flag, type Port, Wire } from "./wire.js";

const OUTPUTS: Output[] = ["append", "retract", "upsert", "table"];

export const QUERY_RULES = {
  key: listOf(text),
  outputs: listOf(oneOf(...OUTPUTS)),
  sink: oneOf("declared", "none", "upsert"),
  statement: count,
};

/** Says which event of a batch an error is about, and keeps the steps that ran before it. */
function inBatch(error: unknown, event: number, steps: Step[]): unknown {
  return error instanceof ChangelogError ? Object.assign(error, { event, steps }) : error;
}

export class Session {
  readonly plan: Plan;
  readonly port: Handle<Port>;
  readonly #wire: Wire;
  readonly #writer: EventWriter;
  readonly #reader: StepReader;
  readonly #hasTable: boolean;

  constructor(sql: string, options: QueryOptions) {
    checkArgument("sql", sql, text);
    checkOptions(options, QUERY_RULES);
    const { outputs = OUTPUTS } = options;
    this.port = new Handle((wasm) => new wasm.QueryPort(sql, options, [...outputs]));
    this.plan = this.port.use((port) => port.plan() as Plan);
    this.#wire = new Wire(this.port);
    this.#writer = new EventWriter(this.#wire);
    this.#reader = new StepReader(this.#wire, this.plan, outputs);
    this.#hasTable = outputs.includes("table");
  }

  apply(event: unknown, explains: boolean): Step {
    // Asked for first: once the query is freed, its buffer belongs to something else.
    const port = this.port.target;
    this.#writer.begin();
    this.#writer.write(event);
    this.#submit(port, 1, explains);
    const step = this.#reader.count > 0 ? this.#reader.step() : undefined;
    this.#reader.close();
    if (step) return step;
    throw this.#failure();
  }

  applyAll(events: unknown): Step[] {
    const port = this.port.target;
    if (typeof events !== "object" || events === null || !(Symbol.iterator in events)) {
      throw new ChangelogError("input", `\`events\` is ${describe(events)}`, { hint: "give an array of events" });
    }
    // A generator runs to its end first, since it may call this query too.
    const batch: unknown[] = Array.isArray(events) ? events : Array.from(events as Iterable<unknown>);
    let written = 0;
    this.#writer.begin();
    try {
      for (; written < batch.length; written++) {
        if (written % LOOKAHEAD === 0) this.#writer.anticipate(batch, written);
        this.#writer.write(batch[written]);
      }
    } catch (error) {
      throw inBatch(error, written, []);
    }
    this.#submit(port, written, false);
    const steps = this.#collect();
    this.#writer.shrink();
    return steps;
  }

  /** Runs the events that the port has read from text. */
  applyRead(): Step[] {
    this.#resume();
    return this.#collect();
  }

  table(): Row[] | undefined {
    const position = this.port.use((port) => (this.#hasTable ? port.table() : undefined));
    if (position === undefined) return undefined;
    this.#reader.open(position);
    const rows = Array.from({ length: this.#reader.count }, () => this.#reader.row());
    this.#reader.close();
    return rows;
  }

  free(): void {
    this.#wire.free();
  }

  #submit(port: Port, events: number, explains: boolean): void {
    let position;
    try {
      position = port.submit(events, explains);
    } catch (thrown) {
      throw recover(thrown);
    }
    this.#reader.open(position);
  }

  #resume(): void {
    this.#reader.open(this.port.use((port) => port.resume()));
  }

  #collect(): Step[] {
    const reader = this.#reader;
    const steps: Step[] = [];
    for (;;) {
      for (let left = reader.count; left > 0; left--) steps.push(reader.step());
      reader.close();
      if (reader.flags & Flag.Failed) {
        const unrun = this.port.use((port) => port.take_sound_events());
        throw inBatch(this.#failure(), steps.length + unrun, steps);
      }
      if (!(reader.flags & Flag.HasMore)) return steps;
      this.#resume();
    }
  }

  #failure(): ChangelogError {
    return recover(this.port.use((port): unknown => port.take_failure()));
  }
}
