// Checks an engine's answer, then times it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { root } from "../build/system.js";

/**
 * @import { Emit, Engine } from "./engines.js"
 * @import { Edit, Workload } from "./workloads.js"
 */

const RUNS = 9;

/** @param {number[]} samples */
export function median(samples) {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN;
}

/** Milliseconds on the wall clock, or with `--cpu` of processor time, which a busy machine disturbs less. */
export function now() {
  if (!process.argv.includes("--cpu")) return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** @type {(engine: Engine, workload: Workload, batches: Edit[][], emit: Emit) => number} */
function play(engine, workload, batches, emit) {
  const running = engine(workload, emit);
  globalThis.gc?.();
  const start = now();
  for (const edits of batches) running.push(edits);
  const elapsed = now() - start;
  running.free?.();
  return elapsed;
}

/**
 * Fails unless the engine's changelog folds to the batch answer. Returns how many messages it holds.
 * @type {(engine: Engine, workload: Workload, batches: Edit[][]) => number}
 */
function check(engine, workload, batches) {
  /** @type {Map<string, number>} */
  const table = new Map();
  let messages = 0;
  /** @type {Emit} */
  const fold = (row, weight) => {
    const key = JSON.stringify(row);
    const count = (table.get(key) ?? 0) + weight;
    if (count === 0) table.delete(key);
    else table.set(key, count);
  };
  play(engine, workload, batches, (row, weight) => {
    messages++;
    fold(row, weight);
  });
  for (const row of workload.expected) fold(row, -1);
  assert.equal(table.size, 0, `${workload.query}: rows differ from the batch answer, such as ${[...table][0]}`);
  return messages;
}

/**
 * The median milliseconds of each engine on its workload. They take turns, so that a slow spell of the machine falls on
 * all of them.
 * @param {[Engine, Workload][]} entrants
 * @param {number} batch
 */
export function race(entrants, batch) {
  const lanes = entrants.map(([engine, workload]) => {
    const { edits } = workload;
    const batches = Array.from({ length: edits.length / batch }, (_, n) => edits.slice(n * batch, (n + 1) * batch));
    return {
      engine,
      workload,
      batches,
      messages: check(engine, workload, batches),
      times: /** @type {number[]} */ ([]),
    };
  });
  // Rows escape to here, so that the compiler cannot skip building them.
  const recent = new Array(64);
  for (let run = 0; run < RUNS; run++) {
    for (const { engine, workload, batches, messages, times } of lanes) {
      let seen = 0;
      times.push(play(engine, workload, batches, (row) => (recent[seen++ & 63] = row)));
      assert.equal(seen, messages, "a timed run emitted a different number of messages");
    }
  }
  return lanes.map(({ times }) => median(times));
}

/**
 * Runs a module's source in a fresh Node process, and returns the numbers that it prints as JSON.
 * @param {string} source
 */
export function inFreshProcess(source) {
  const flags = ["--expose-gc", "--input-type=module", "--eval", source];
  return /** @type {number[]} */ (JSON.parse(execFileSync(process.execPath, flags, { cwd: root, encoding: "utf8" })));
}

/**
 * Prints one line of a Markdown table.
 * @param {(string | number)[]} cells
 */
export function printRow(...cells) {
  const spelled = cells.map((cell) => (typeof cell === "number" ? Math.round(cell).toLocaleString("en") : cell));
  console.log(`| ${spelled.join(" | ")} |`);
}

/** @type {(title: string, ...columns: string[]) => void} */
export function printHeading(title, ...columns) {
  console.log(`\n${title}\n`);
  printRow(...columns);
  console.log(`${"|---".repeat(columns.length)}|`);
}

/** @type {(a: number, b: number) => string} */
export const ratio = (a, b) => `${(a / b).toFixed(1)}x`;
