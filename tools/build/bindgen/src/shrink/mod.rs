//! Writes a module again so that it does the same, and gzip finds more that its functions have in common.

mod constants;
mod copies;
mod likeness;
mod locals;
mod module;
mod order;
#[cfg(test)]
mod tests;
mod webs;

use std::error::Error;

use self::module::Code;

pub fn for_gzip(wasm: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut code = Code::read(wasm)?;
    copies::call_for_short_copies(&mut code);
    for function in &mut code.functions {
        constants::add_once(&mut function.body);
        locals::renumber(function);
    }
    constants::share_long_ones(&mut code);
    let shrunk = code.write(wasm, &order::of_functions(&code)?)?;
    wasmparser::validate(&shrunk)?;
    Ok(shrunk)
}
