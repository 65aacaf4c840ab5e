//! The order of a module's functions.

use std::cmp::Reverse;

use wasm_encoder::reencode::Error;
use wasmparser::Operator;

use super::likeness::order_by_likeness;
use super::module::Code;

/// A call of one of the first functions names it in a single byte.
const SHORT_INDICES: usize = 128;

/// The most called functions first, then like ones side by side, where gzip's short window finds what they share.
pub fn of_functions(code: &Code) -> Result<Vec<usize>, Error> {
    let mut calls = vec![0; code.imported + code.functions.len()];
    for operator in code.functions.iter().flat_map(|function| &function.body) {
        if let Operator::Call { function_index } = operator {
            calls[*function_index as usize] += 1;
        }
    }
    let mut order: Vec<usize> = (0..code.functions.len()).collect();
    order.sort_by_key(|position| Reverse(calls[code.imported + position]));
    let encoded = code.encoded(&order)?;
    let others = order.split_off(SHORT_INDICES.saturating_sub(code.imported).min(order.len()));
    let bodies: Vec<&[u8]> = others.iter().map(|position| encoded[*position].as_slice()).collect();
    order.extend(order_by_likeness(&bodies).into_iter().map(|position| others[position]));
    Ok(order)
}
