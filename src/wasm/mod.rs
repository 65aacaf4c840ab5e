//! The only module that knows JavaScript. Plans, traces and errors cross through serde, and rows in a flat buffer.

mod allocator;
mod convert;
mod describe;
mod formats;
mod input;
mod options;
mod output;
mod pipeline;
mod query;
mod replay;
mod strings;
mod wire;

/// Makes a panic reach the caller as an `Error` with its message. In the lean build, a panic is a bare trap.
#[cfg(panic = "abort")]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        wasm_bindgen::throw_str(&panic.to_string());
    }));
}
