//! Fewer bytes for constants: a common long one is read from a global, and two that are added in turn become one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use wasmparser::Operator;

use super::module::{Code, Constant};

/// Below this, a global's index is one byte.
const SHORT_INDICES: usize = 128;
const LEAST_USES: usize = 12;

pub fn add_once(body: &mut Vec<Operator>) {
    for operator in std::mem::take(body) {
        match (body.as_mut_slice(), &operator) {
            (
                [.., Operator::I32Const { value: first }, Operator::I32Add, Operator::I32Const { value: second }],
                Operator::I32Add,
            ) => {
                *first = first.wrapping_add(*second);
                body.pop();
            }
            _ => body.push(operator),
        }
    }
}

pub fn share_long_ones(code: &mut Code) {
    let mut uses = BTreeMap::<Constant, usize>::new();
    for constant in code.functions.iter().flat_map(|function| &function.body).filter_map(long_constant) {
        *uses.entry(constant).or_default() += 1;
    }
    let mut common: Vec<Constant> = uses.keys().copied().filter(|constant| uses[constant] >= LEAST_USES).collect();
    common.sort_by_key(|constant| Reverse(uses[constant]));
    common.truncate(SHORT_INDICES.saturating_sub(code.globals));
    for operator in code.functions.iter_mut().flat_map(|function| &mut function.body) {
        if let Some(position) = long_constant(operator).and_then(|long| common.iter().position(|known| *known == long))
        {
            *operator = Operator::GlobalGet { global_index: (code.globals + position) as u32 };
        }
    }
    code.constants = common;
}

/// One that takes three bytes or more.
fn long_constant(operator: &Operator) -> Option<Constant> {
    const SHORT: std::ops::Range<i64> = -(1 << 13)..1 << 13;
    match *operator {
        Operator::I32Const { value } if !SHORT.contains(&value.into()) => Some(Constant::I32(value)),
        Operator::I64Const { value } if !SHORT.contains(&value) => Some(Constant::I64(value)),
        _ => None,
    }
}
