/** Tables from pasted data, and changelogs and jobs as files. */
import { checkArgument, checkOptions, oneOf, text as isText } from "./arguments.js";
import { call } from "./engine.js";
import { OUTPUT_FORMATS, type OutputFormat } from "./format-names.js";
import { READ_RULES } from "./query.js";
import { QUERY_RULES } from "./session.js";
import type { Cell, QueryOptions, ReadOptions, Warning } from "./types.js";

export interface JobOptions extends ReadOptions, Omit<QueryOptions, "outputs"> {}

export interface WriteOptions extends JobOptions {
  /** One of the three encodings, or what the sink receives. */
  encoding: "append" | "retract" | "upsert" | "sink";
  as: OutputFormat;
  /** The table that statements and messages name. The default is the sink's name, or `result`. */
  name?: string | undefined;
}

export interface FlinkExportOptions extends JobOptions {
  /** The absolute path of the folder that will hold the files. The default is the SQL client's working directory. */
  directory?: string | undefined;
}

export interface FlinkExport {
  /** `job.sql`, then one data file for each table that the query reads. */
  files: { name: string; text: string }[];
  /** Why Flink's result may differ from this engine's. */
  warnings: Warning[];
}

/** An event as a form holds it. */
export type NewEvent = { table?: string | undefined } & (
  | { op: "insert" | "upsert" | "delete"; row: Cell[] }
  | { op: "update"; before: Cell[]; after: Cell[] }
  | { op: "watermark"; time: string }
);

const JOB_RULES = { ...READ_RULES, key: QUERY_RULES.key, sink: QUERY_RULES.sink, statement: QUERY_RULES.statement };
const ENCODING = oneOf("append", "retract", "upsert", "sink");
const OUTPUT_FORMAT = oneOf(...OUTPUT_FORMATS.map((format) => format.id));

function checkTexts(sql: string, events: string): void {
  checkArgument("sql", sql, isText);
  checkArgument("events", events, isText);
}

/** A script that declares the tables of some data, with types and keys, and selects all of the first. */
export function proposeTables(events: string, options: ReadOptions = {}): string {
  checkArgument("events", events, isText);
  checkOptions(options, READ_RULES);
  return call((wasm) => wasm.propose_tables(events, options));
}

/** The text with one more event at its end, whichever format it is in. */
export function appendEvent(sql: string, events: string, event: NewEvent, options: JobOptions = {}): string {
  return call((wasm) => wasm.append_event(sql, events, event, options));
}

/** Runs a job and writes one of its encodings as text. */
export function writeChangelog(sql: string, events: string, options: WriteOptions): string {
  checkTexts(sql, events);
  checkOptions(options, { ...JOB_RULES, encoding: ENCODING, as: OUTPUT_FORMAT, name: isText });
  checkArgument("encoding", options.encoding, ENCODING);
  checkArgument("as", options.as, OUTPUT_FORMAT);
  return call((wasm) => wasm.write_changelog(sql, events, options, options.as, options.name));
}

/** A script and data files that run the job on Flink's filesystem connector. */
export function exportToFlink(sql: string, events: string, options: FlinkExportOptions = {}): FlinkExport {
  checkTexts(sql, events);
  checkOptions(options, { ...JOB_RULES, directory: isText });
  return call((wasm) => wasm.export_to_flink(sql, events, options, options.directory) as FlinkExport);
}
