import { checkArgument, checkOptions, count, oneOf, text, truth } from "./arguments.js";
import { ChangelogError } from "./error.js";
import { INPUT_FORMATS } from "./format-names.js";
import { QUERY_RULES, Session } from "./session.js";
import type {
  Event,
  Explanation,
  Plan,
  QueryOptions,
  ReadSummary,
  Row,
  RunOptions,
  RunResult,
  StateOptions,
  StateTable,
  Step,
  Trace,
} from "./types.js";

const STATE_ROWS = 100;

export const READ_RULES = {
  format: oneOf(...INPUT_FORMATS.map((format) => format.id)),
  table: text,
  dateOrder: oneOf("dmy", "mdy"),
  decimalMark: oneOf("point", "comma"),
};

/**
 * Held only to stay alive. Once a class has no instance left, V8 throws away the code that it optimised for that class,
 * and the next query would start slowly again.
 */
const lastFreed: { query?: ContinuousQuery; run?: Session } = {};

/** A running query: give it events, and it returns the changes to its result. Call `free` when done with it. */
export class ContinuousQuery {
  /** The result's columns, changelog mode and upsert key, and the operators that produce it. */
  readonly plan: Plan;
  readonly #session: Session;

  /** Plans a script of `CREATE` statements and a query or an `INSERT INTO`. */
  constructor(sql: string, options: QueryOptions = {}) {
    this.#session = new Session(sql, options);
    this.plan = this.#session.plan;
  }

  /** Runs one event. A malformed one is refused, and changes nothing. */
  apply(event: Event): Step {
    return this.#session.apply(event, false);
  }

  /** Runs events in order, one step each. If any is malformed, none runs. */
  applyAll(events: Iterable<Event>): Step[] {
    return this.#session.applyAll(events);
  }

  /** Runs one event as `apply` does, and says how it went through the plan. */
  explain(event: Event): Explanation {
    const step = this.#session.apply(event, true);
    return { step, trace: this.#session.port.use((port) => port.take_trace() as Trace) };
  }

  /** What the operator at a position of `plan.graph` holds now. */
  state(node: number, options: StateOptions = {}): StateTable[] {
    checkArgument("node", node, count);
    checkOptions(options, { sink: truth, maxRows: count });
    const { sink = false, maxRows = STATE_ROWS } = options;
    if (!(sink ? this.plan.sink : this.plan)?.graph[node]) {
      throw new ChangelogError("invalid", `\`plan${sink ? ".sink" : ""}.graph\` has no node ${node}`);
    }
    return this.#session.port.use((port) => port.state(sink, node, maxRows) as StateTable[]);
  }

  /** The result now, or `undefined` if `outputs` left out `table`. */
  table(): Row[] {
    return this.#session.table() as Row[];
  }

  /** Releases the query's memory. A second call does nothing. */
  free(): void {
    this.#session.free();
    lastFreed.query = this;
  }
}

/** Runs a script over events, given as objects or as text in any supported format. */
export function run(sql: string, events: Iterable<Event> | string, options: RunOptions = {}): RunResult {
  checkOptions(options, { ...QUERY_RULES, ...READ_RULES });
  const { format, table, dateOrder, decimalMark, ...queryOptions } = options;
  const session = new Session(sql, queryOptions);
  const finish = (steps: Step[]) => ({ plan: session.plan, steps, table: session.table() as Row[] });
  try {
    if (typeof events !== "string") return finish(session.applyAll(events));
    const reading = { format, table, dateOrder, decimalMark };
    const input = session.port.use((port) => port.read(events, reading) as ReadSummary);
    return { ...finish(session.applyRead()), input };
  } finally {
    session.free();
    lastFreed.run = session;
  }
}
