// How time and memory grow. Wasm memory never shrinks, so each measurement of it gets a process of its own.
import { ContinuousQuery } from "changelog-playground";

import { playground } from "./engines.js";
import { inFreshProcess, printHeading, printRow, race, ratio } from "./measure.js";
import { QUERIES, workload } from "./workloads.js";

/** @import { QueryName } from "./workloads.js" */

const [FEW, MANY] = [100_000, 1_000_000];
const COUNT = "CREATE TABLE t (k STRING, url STRING); SELECT k, COUNT(url), MAX(url) FROM t GROUP BY k";

/** Kilobytes of the JavaScript heap and of wasm memory. */
function kilobytes() {
  globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1000;
}

/** Each runs in a fresh process, and returns readings of `kilobytes`. */
export const probes = {
  /** @type {(query: QueryName, events: number) => number[]} */
  state(query, events) {
    const work = workload(query, events, false);
    const before = kilobytes();
    const running = playground()(work, () => undefined);
    for (let start = 0; start < events; start += 1000) running.push(work.edits.slice(start, start + 1000));
    const grown = kilobytes() - before;
    running.free?.();
    // Read last, so that the workload is in both readings.
    return [grown, work.edits.length];
  },

  /** A thousand keys, and a string that has never been seen in every event. */
  stream() {
    const query = new ContinuousQuery(COUNT);
    return [0, 1, 2, 3, 4].map((round) => {
      for (let event = round * MANY; event < (round + 1) * MANY; event++) {
        query.apply({ op: "insert", row: [`user${event % 1000}`, `/page/${event}`] });
      }
      return kilobytes();
    });
  },

  cycles() {
    const rows = Array.from({ length: 200 }, (_, row) => [`user${row}`, `/page/${row}`]);
    return [0, 1, 2, 3, 4].map(() => {
      for (let cycle = 0; cycle < 1000; cycle++) {
        const query = new ContinuousQuery(COUNT);
        query.applyAll(rows.map((row) => ({ op: "insert", row })));
        query.free();
      }
      return kilobytes();
    });
  },
};

/** @type {(name: keyof typeof probes, ...args: (string | number)[]) => number[]} */
function probe(name, ...args) {
  return inFreshProcess(`const { probes } = await import(${JSON.stringify(import.meta.url)});
    await (await import("changelog-playground")).init();
    console.log(JSON.stringify(probes.${name}(...${JSON.stringify(args)})));`);
}

export function scale() {
  const columns = ["Query", "100,000 events, ms", "1,000,000, ms", "Time", "100,000, kB", "1,000,000, kB", "Memory"];
  printHeading("Ten times the events and keys, all outputs on", ...columns);
  for (const query of QUERIES) {
    const [short = NaN, long = NaN] = race(
      [FEW, MANY].map((events) => [playground(), workload(query, events, false)]),
      1000,
    );
    const [small = NaN, large = NaN] = [FEW, MANY].map((events) => probe("state", query, events)[0]);
    printRow(query, short, long, ratio(long, short), small, large, ratio(large, small));
  }
}

export function memory() {
  printHeading("Kilobytes in use after each round", "A round", "1", "2", "3", "4", "5");
  printRow("1,000,000 events over 1,000 keys, each with a new string", ...probe("stream"));
  printRow("1,000 queries created, fed 200 events and freed", ...probe("cycles"));
}
