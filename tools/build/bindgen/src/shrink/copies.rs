//! One function for each short length that is copied. Calling it is smaller than copying in place, and quicker than
//! `memory.copy`, for which a JavaScript engine leaves the wasm.

use wasmparser::{FuncType, MemArg, Operator, ValType};

use super::module::{Code, Function};

const LONGEST: i32 = 64;

pub fn call_for_short_copies(code: &mut Code) {
    let addresses = FuncType::new([ValType::I32; 2], []);
    let Some(type_index) = code.types.iter().position(|known| *known == addresses) else { return };
    let (first_index, mut lengths) = (code.imported + code.functions.len(), Vec::new());
    for function in &mut code.functions {
        function.body.dedup_by(|operator, previous| match (operator, &*previous) {
            (Operator::MemoryCopy { .. }, &Operator::I32Const { value: length @ 1..=LONGEST }) => {
                let position = lengths.iter().position(|known| *known == length).unwrap_or_else(|| {
                    lengths.push(length);
                    lengths.len() - 1
                });
                *previous = Operator::Call { function_index: (first_index + position) as u32 };
                true
            }
            _ => false,
        });
    }
    for length in lengths {
        let locals = addresses.params().to_vec();
        code.functions.push(Function { type_index, parameters: 2, locals, body: copy(length as u64) });
    }
}

/// It loads everything before it stores anything, since the two ranges may overlap.
fn copy(length: u64) -> Vec<Operator<'static>> {
    let (mut loads, mut stores, mut offset) = (Vec::new(), vec![Operator::End], 0);
    while offset < length {
        let memarg = MemArg { align: 0, max_align: 0, offset, memory: 0 };
        let (bytes, load, store) = match length - offset {
            16.. => (16, Operator::V128Load { memarg }, Operator::V128Store { memarg }),
            8.. => (8, Operator::I64Load { memarg }, Operator::I64Store { memarg }),
            4.. => (4, Operator::I32Load { memarg }, Operator::I32Store { memarg }),
            _ => (1, Operator::I32Load8U { memarg }, Operator::I32Store8 { memarg }),
        };
        loads.extend([Operator::LocalGet { local_index: 0 }, Operator::LocalGet { local_index: 1 }, load]);
        stores.insert(0, store);
        offset += bytes;
    }
    [loads, stores].concat()
}
