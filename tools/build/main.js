// The npm scripts: `node tools/build/main.js build|start|test|lint [--quick] [--js-only]`.
import { pathToFileURL } from "node:url";

import { buildBundles, buildTypes } from "./bundle.js";
import { installChromium } from "./chromium.js";
import { installPackages } from "./packages.js";
import { filesUnder } from "./stamps.js";
import { BuildError, root, run, runPackage, say } from "./system.js";
import { rustEnvironment, WASM_TARGET } from "./toolchain.js";
import { buildWasm, hasWasm } from "./wasm.js";

const FLAGS = ["--quick", "--js-only"];
const [command = "", ...flags] = process.argv.slice(2);

async function build() {
  const [quick, jsOnly] = FLAGS.map((flag) => flags.includes(flag));
  installPackages();
  if (!jsOnly || !hasWasm()) await buildWasm(quick || jsOnly ? "quick" : "release");
  await buildBundles();
  if (!quick && !jsOnly) await buildTypes();
}

async function start() {
  await build();
  // With no arguments the package's command serves the page. It runs in this process, so that a signal stops it.
  process.argv.length = 2;
  await import(pathToFileURL(`${root}/pkg/cli.js`).href);
}

async function test() {
  await build();
  await installChromium();
  run("cargo", ["test", "--workspace"], { env: await rustEnvironment() });
  const files = filesUnder(["tests"]).filter((file) => file.endsWith(".test.mjs") && !file.includes("node_modules"));
  const inBrowser = files.filter((file) => file.startsWith("tests/browser/"));
  run(process.execPath, ["--test", "--test-reporter=spec", ...files.filter((file) => !inBrowser.includes(file))]);
  run(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=1", ...inBrowser]);
}

async function lint() {
  // The type checks read the generated bindings and declarations.
  await build();
  const env = await rustEnvironment();
  run("cargo", ["fmt", "--all", "--check"], { env });
  run("cargo", ["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"], { env });
  run("cargo", ["clippy", "--target", WASM_TARGET, "--", "--deny", "warnings"], { env });
  runPackage("prettier/bin/prettier.cjs", ["--check", "--log-level", "warn", "."]);
  runPackage("typescript/bin/tsc", ["--project", "tsconfig.json"]);
  runPackage("typescript/bin/tsc", ["--project", "tools/tsconfig.json"]);
  runPackage("eslint/bin/eslint.js", ["--max-warnings", "0", "."]);
}

try {
  const action = new Map(Object.entries({ build, start, test, lint })).get(command);
  if (!action || flags.some((flag) => !FLAGS.includes(flag))) {
    throw new BuildError("Usage: npm run build|start|test|lint -- [--quick] [--js-only]");
  }
  if (!("getBuiltinModule" in process)) throw new BuildError("Install Node.js 20.16 or later.");
  await action();
} catch (error) {
  if (!(error instanceof BuildError)) throw error;
  say(error.message);
  process.exitCode = 1;
}
