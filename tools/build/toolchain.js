// Finds or fetches a Rust toolchain that can build wasm.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { exclusively } from "./lock.js";
import { ask, BuildError, cacheFolder, root, say } from "./system.js";

export const WASM_TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
/** The first Rust that takes the flags of the lean build. */
const LEAST_LEAN_MINOR = 95;
const RUSTUP_TIMEOUT_MS = 60_000;

const leastMinor = Number(/rust-version = "1\.(\d+)/.exec(fs.readFileSync(path.join(root, "Cargo.toml"), "utf8"))?.[1]);

/** @param {string} folder */
function searching(folder) {
  return { ...process.env, PATH: `${folder}${path.delimiter}${process.env.PATH ?? ""}` };
}

/** @param {NodeJS.ProcessEnv} env */
function minorVersion(env) {
  return Number(/^rustc 1\.(\d+)/.exec(ask("rustc", ["--version"], { env }) ?? "")?.[1]);
}

/** @param {NodeJS.ProcessEnv} env */
function buildsWasm(env) {
  const libraries = ask("rustc", ["--print", "target-libdir", "--target", WASM_TARGET], { env });
  return minorVersion(env) >= leastMinor && libraries !== undefined && fs.existsSync(libraries);
}

/** @param {NodeJS.ProcessEnv} env */
function buildsLeanWasm(env) {
  const sources = path.join(ask("rustc", ["--print", "sysroot"], { env }) ?? "", "lib/rustlib/src/rust/library");
  return buildsWasm(env) && minorVersion(env) >= LEAST_LEAN_MINOR && fs.existsSync(sources);
}

/** @param {NodeJS.ProcessEnv} env */
function completeWithRustup(env) {
  if (process.env.CHANGELOG_PLAYGROUND_RUST === "conda" || !ask("rustup", ["--version"], { env })) return;
  say("Adding Rust's wasm target and library sources with rustup");
  const components = [`rust-std-${WASM_TARGET}`, "rust-src"];
  ask("rustup", ["component", "add", ...components], { env, timeout: RUSTUP_TIMEOUT_MS });
}

/** @param {string} prefix */
function installFromConda(prefix) {
  const conda = ["micromamba", "mamba", "conda"].find((program) => ask(program, ["--version"]));
  if (!conda) return;
  say(`Installing Rust ${CONDA_RUST} from conda-forge into ${prefix}`);
  fs.rmSync(prefix, { recursive: true, force: true });
  const packages = ["rust", "rust-src", `rust-std-${WASM_TARGET}`].map((name) => `${name}=${CONDA_RUST}`);
  ask(conda, ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages], {
    stdio: ["ignore", "pipe", "inherit"],
  });
}

/**
 * The environment of a toolchain that is good enough: an installed one, else rustup's, else conda-forge's.
 * @param {(env: NodeJS.ProcessEnv) => boolean} isGoodEnough
 */
async function findOrFetch(isGoodEnough) {
  const prefix = path.join(cacheFolder(), "rust");
  const rustup = searching(path.join(process.env.CARGO_HOME ?? path.join(os.homedir(), ".cargo"), "bin"));
  const conda = searching(path.join(prefix, "bin"));
  const find = () => [process.env, rustup, conda].find(isGoodEnough);
  if (!find()) {
    await exclusively(`${prefix}.lock`, () => {
      if (!find()) completeWithRustup(rustup);
      if (!find()) installFromConda(prefix);
    });
  }
  return find();
}

/** The environment in which `cargo` can also compile the standard library, if there is one. */
export function leanEnvironment() {
  return findOrFetch(buildsLeanWasm);
}

/** The environment in which `cargo` builds wasm. */
export async function rustEnvironment() {
  const env = await findOrFetch(buildsWasm);
  if (env) return env;
  throw new BuildError(
    `Install Rust 1.${leastMinor} or later from https://rustup.rs and run \`rustup target add ${WASM_TARGET}\`.`,
  );
}
