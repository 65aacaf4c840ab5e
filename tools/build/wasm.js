// Compiles the engine to pkg/engine.wasm, and its bindings to target/bindings.
import fs from "node:fs";
import path from "node:path";

import { exclusively } from "./lock.js";
import { digest, filesUnder, unlessFresh } from "./stamps.js";
import { BuildError, cacheFolder, root, run, say } from "./system.js";
import { leanEnvironment, rustEnvironment, WASM_TARGET } from "./toolchain.js";

/** @typedef {"release" | "quick"} Profile */

const SOURCES = ["Cargo.toml", "Cargo.lock", "src", "tools/build/bindgen", "tools/build/wasm.js"];
const OUTPUTS = {
  "engine_bg.wasm": "pkg/engine.wasm",
  "engine.js": "target/bindings/engine.js",
  "engine.d.ts": "target/bindings/engine.d.ts",
};
const STACK_BYTES = 4 << 20;
const KEPT_BUILDS = 20;

/** The lean build compiles the standard library for size too, and a panic to a bare trap. These flags are unstable. */
const LEAN = {
  cargo: ["-Zbuild-std=std,panic_abort", "-Zbuild-std-features=optimize_for_size"],
  everyCrate: ["-Zunstable-options", "-Cpanic=immediate-abort", "-Zlocation-detail=none", "-Zfmt-debug=none"],
  // LLVM's ways of trading size for speed. The wasm's own compiler repeats the first three, and `bindgen` the last.
  llvm: ["-disable-lsr", "-enable-pre=false", "-enable-load-pre=false", "-max-store-memcpy=1"],
};

/**
 * Makes `workspace` a copy of the sources. Cargo knows a crate by its path, so every clone builds at this one, and
 * only the files that differ are touched.
 * @param {string} workspace
 */
function mirrorSources(workspace) {
  const files = filesUnder(SOURCES);
  for (const file of filesUnder(SOURCES, workspace)) {
    if (!files.includes(file)) fs.rmSync(path.join(workspace, file));
  }
  for (const file of files) {
    const [content, copy] = [fs.readFileSync(path.join(root, file)), path.join(workspace, file)];
    if (fs.existsSync(copy) && content.equals(fs.readFileSync(copy))) continue;
    fs.mkdirSync(path.dirname(copy), { recursive: true });
    fs.writeFileSync(copy, content);
  }
}

/**
 * @param {Profile} profile
 * @param {NodeJS.ProcessEnv} rust
 * @param {boolean} isLean
 * @param {string} destination
 */
function compile(profile, rust, isLean, destination) {
  say(`Compiling the engine (${isLean ? "lean " : ""}${profile})`);
  const workspace = path.join(cacheFolder(), profile);
  const target = path.join(cacheFolder(), "target");
  const options = { cwd: workspace, env: { ...rust, CARGO_TARGET_DIR: target } };

  // As a cdylib alone, since Cargo skips link-time optimisation for a crate that is also an rlib.
  const library = ["--lib", "--crate-type", "cdylib", "--target", WASM_TARGET, "--profile", profile];
  // SIMD moves a value in one instruction rather than two.
  const codegen = [`-Clink-arg=-zstack-size=${STACK_BYTES}`, "-Ctarget-feature=+simd128"];
  if (isLean) {
    const env = { ...options.env, RUSTC_BOOTSTRAP: "1", RUSTFLAGS: LEAN.everyCrate.join(" ") };
    const llvm = LEAN.llvm.map((flag) => `-Cllvm-args=${flag}`);
    run("cargo", ["rustc", ...library, ...LEAN.cargo, "--", ...codegen, ...llvm], { ...options, env });
  } else {
    run("cargo", ["rustc", ...library, "--", ...codegen], options);
  }

  const compiled = path.join(target, WASM_TARGET, profile, "changelog_playground.wasm");
  const draft = path.join(workspace, "bindings");
  const flags = profile === "quick" ? ["--keep-names"] : [];
  run("cargo", ["run", "--quiet", "--package", "bindgen", "--", compiled, draft, ...flags], options);
  fs.mkdirSync(path.dirname(destination), { recursive: true });
  fs.renameSync(draft, destination);
}

/** @param {string} builds */
function forgetOldBuilds(builds) {
  const folders = fs.readdirSync(builds).map((name) => path.join(builds, name));
  folders.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
  for (const folder of folders.slice(KEPT_BUILDS)) fs.rmSync(folder, { recursive: true, force: true });
}

export function hasWasm() {
  return Object.values(OUTPUTS).every((file) => fs.existsSync(path.join(root, file)));
}

/**
 * The folder in the cache with the engine that the sources make, compiled now if no clone has done so.
 * @param {Profile} profile
 */
async function cachedBuild(profile) {
  const [builds, workspace] = [path.join(cacheFolder(), "builds", profile), path.join(cacheFolder(), profile)];
  let built = path.join(builds, digest(SOURCES));
  if (fs.existsSync(built)) return built;
  const lean = profile === "release" ? await leanEnvironment() : undefined;
  const rust = lean ?? (await rustEnvironment());
  await exclusively(`${workspace}.lock`, () => {
    mirrorSources(workspace);
    // Named after the copy, since the sources may have been edited during the wait.
    built = path.join(builds, digest(SOURCES, "", workspace));
    if (fs.existsSync(built)) return;
    try {
      if (lean) compile(profile, lean, true, built);
    } catch (error) {
      // A later Rust may have changed the flags. An error in the sources shows again below.
      if (!(error instanceof BuildError)) throw error;
    }
    if (!fs.existsSync(built)) {
      if (profile === "release") say("There is no lean build here, so the wasm will be larger. See pkg/README.md.");
      compile(profile, rust, false, built);
    }
    forgetOldBuilds(builds);
  });
  return built;
}

/** @param {Profile} profile */
export async function buildWasm(profile) {
  await unlessFresh("wasm", { inputs: digest(SOURCES, profile), outputs: () => Object.values(OUTPUTS) }, async () => {
    const built = await cachedBuild(profile);
    for (const [name, file] of Object.entries(OUTPUTS)) fs.cpSync(path.join(built, name), path.join(root, file));
  });
}
