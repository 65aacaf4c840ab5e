//! The JavaScript tests run the shrunk engine. These hold the cases that it may not happen to contain.

use wasmparser::Operator::{self, *};
use wasmparser::{BlockType, ValType};

use super::module::Function;
use super::{constants, locals, webs};

const EMPTY: BlockType = BlockType::Empty;

fn get(local_index: u32) -> Operator<'static> {
    LocalGet { local_index }
}

fn set(local_index: u32) -> Operator<'static> {
    LocalSet { local_index }
}

/// The local of each read and write after renumbering, in a function with one parameter.
fn renumbered(body: &[Operator<'static>]) -> Vec<u32> {
    let body = [body, &[End]].concat();
    let mut function = Function { type_index: 0, parameters: 1, locals: vec![ValType::I32; 3], body };
    locals::renumber(&mut function);
    function.body.iter_mut().filter_map(|operator| webs::local_of(operator).copied()).collect()
}

#[test]
fn an_argument_stays_in_place_and_later_values_share_a_temporary() {
    assert_eq!(renumbered(&[get(0), set(0), get(0), set(2), get(2), Drop]), [0, 8, 8, 8, 8]);
}

#[test]
fn writes_that_reach_one_read_keep_one_local() {
    let one = I32Const { value: 1 };
    let body = [one.clone(), If { blockty: EMPTY }, one.clone(), set(0), End, get(0), Drop];
    assert_eq!(renumbered(&body), [0, 0]);
    let body = [one.clone(), If { blockty: EMPTY }, one.clone(), set(0), Else, one, set(0), End, get(0), Drop];
    assert_eq!(renumbered(&body), [8, 8, 8]);
}

#[test]
fn a_value_that_a_loop_reads_again_is_kept_through_it() {
    let body = |last| [get(0), set(1), Loop { blockty: EMPTY }, get(1), set(2), get(2), last, End];
    assert_eq!(renumbered(&body(Drop)), [0, 8, 8, 8, 8]);
    assert_eq!(renumbered(&body(BrIf { relative_depth: 0 })), [0, 9, 9, 8, 8]);
}

#[test]
fn the_zero_that_a_local_starts_with_is_not_overwritten() {
    let [_, unread, zero] = renumbered(&[get(0), set(1), get(2), Drop])[..] else { panic!("three uses") };
    assert!(zero != unread && zero != 0);
}

#[test]
fn only_constants_that_are_added_in_turn_are_merged() {
    let constant = |value| I32Const { value };
    let mut body = vec![get(0), constant(1), I32Add, constant(2), I32Add, constant(4), I32Add, constant(8), I32Mul];
    constants::add_once(&mut body);
    assert_eq!(body, [get(0), constant(7), I32Add, constant(8), I32Mul]);
}
