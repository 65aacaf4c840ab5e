//! Numbers locals by their role. The compiler counts them from each function's last parameter, so the same steps are
//! different bytes in different functions. Here the frame pointer and the busiest temporaries are always the same ones.

use wasmparser::{Operator, ValType};

use super::module::Function;
use super::webs::{self, Web};

/// Above nearly every function's parameters. The locals that are skipped cost nothing.
const FRAME_POINTER: usize = 7;
/// Where the locals that are not 32-bit integers begin.
const FIRST_OTHER: usize = 26;

#[derive(Clone)]
struct Slot {
    value_type: Option<ValType>,
    /// By point, as [`Web::points`] counts them.
    is_taken: Vec<bool>,
}

pub fn renumber(function: &mut Function) {
    let Function { parameters, locals, body, .. } = function;
    let frame_setup = match body.as_slice() {
        [Operator::GlobalGet { .. }, _, Operator::I32Sub, Operator::LocalTee { .. }, ..] => Some(3),
        _ => None,
    };
    let mut webs = webs::of(body);
    webs.sort_by(|one, other| busyness(other).total_cmp(&busyness(one)));

    let mut slots: Vec<Slot> = Vec::new();
    let empty = Slot { value_type: None, is_taken: vec![false; 2 * body.len()] };
    for web in webs {
        let value_type = locals[web.local];
        let first = match value_type {
            _ if web.local < *parameters && web.reads_first_value() => web.local,
            _ if frame_setup.is_some_and(|position| web.uses.contains(&position)) => FRAME_POINTER.max(*parameters),
            ValType::I32 => FRAME_POINTER.max(*parameters) + 1,
            _ => FIRST_OTHER.max(*parameters + 1),
        };
        let is_free = |slot: &Slot| {
            slot.value_type.is_none_or(|held| held == value_type)
                && !web.points.iter().any(|point| slot.is_taken[*point])
        };
        let local = (first..slots.len()).find(|local| is_free(&slots[*local])).unwrap_or(first.max(slots.len()));
        slots.resize(slots.len().max(local + 1), empty.clone());
        slots[local].value_type = Some(value_type);
        web.points.iter().for_each(|point| slots[local].is_taken[*point] = true);
        for position in web.uses {
            webs::local_of(&mut body[position]).into_iter().for_each(|index| *index = local as u32);
        }
    }
    locals.truncate(*parameters);
    locals.extend(slots.iter().skip(*parameters).map(|slot| slot.value_type.unwrap_or(ValType::I32)));
}

/// How often a web is used for the stretch that it holds a local. The exponent is the one that compressed best.
fn busyness(web: &Web) -> f64 {
    web.uses.len() as f64 / (web.points.len() as f64).powf(0.6)
}
