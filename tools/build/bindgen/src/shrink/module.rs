//! A module's functions as lists of instructions, and the module again once they have changed.

use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{CodeSection, ConstExpr, FunctionSection, GlobalSection, GlobalType, MemArg, Module};
use wasmparser::{
    CodeSectionReader, FuncType, FunctionSectionReader, GlobalSectionReader, Operator, Parser, Payload, TypeRef,
    ValType,
};

#[derive(Default)]
pub struct Code<'a> {
    pub types: Vec<FuncType>,
    /// How many functions are imported. They take the first indices.
    pub imported: usize,
    pub functions: Vec<Function<'a>>,
    /// How many globals the module came with.
    pub globals: usize,
    /// The globals to add after those.
    pub constants: Vec<Constant>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constant {
    I32(i32),
    I64(i64),
}

pub struct Function<'a> {
    pub type_index: usize,
    pub parameters: usize,
    /// The parameters first.
    pub locals: Vec<ValType>,
    pub body: Vec<Operator<'a>>,
}

impl<'a> Code<'a> {
    pub fn read(wasm: &'a [u8]) -> Result<Code<'a>, Error> {
        let mut code = Code::default();
        let mut type_indices = Vec::new();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::TypeSection(types) => {
                    code.types = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        match import?.ty {
                            TypeRef::Func(_) => code.imported += 1,
                            TypeRef::Global(_) => code.globals += 1,
                            _ => {}
                        }
                    }
                }
                Payload::GlobalSection(globals) => code.globals += globals.count() as usize,
                Payload::FunctionSection(indices) => type_indices = indices.into_iter().collect::<Result<_, _>>()?,
                Payload::CodeSectionEntry(entry) => {
                    let type_index = type_indices[code.functions.len()] as usize;
                    let mut locals = code.types[type_index].params().to_vec();
                    let parameters = locals.len();
                    for group in entry.get_locals_reader()? {
                        let (count, value_type) = group?;
                        locals.extend((0..count).map(|_| value_type));
                    }
                    let body = entry.get_operators_reader()?.into_iter().collect::<Result<_, _>>()?;
                    code.functions.push(Function { type_index, parameters, locals, body });
                }
                _ => {}
            }
        }
        Ok(code)
    }

    /// Each function's bytes, as they would be in the module with this order, by the function's present position.
    pub fn encoded(&self, order: &[usize]) -> Result<Vec<Vec<u8>>, Error> {
        let mut writer = Writer::new(self, order);
        self.functions.iter().map(|function| Ok(writer.encode(function)?.into_raw_body())).collect()
    }

    /// The `original` module with these functions, of which `order` lists the positions.
    pub fn write(&self, original: &[u8], order: &[usize]) -> Result<Vec<u8>, Error> {
        let mut module = Module::new();
        Writer::new(self, order).parse_core_module(&mut module, Parser::new(0), original)?;
        Ok(module.finish())
    }
}

struct Writer<'a> {
    code: &'a Code<'a>,
    order: &'a [usize],
    /// By old index.
    new_indices: Vec<u32>,
}

impl<'a> Writer<'a> {
    fn new(code: &'a Code, order: &'a [usize]) -> Writer<'a> {
        let mut new_indices: Vec<u32> = (0..).take(code.imported + order.len()).collect();
        for (new, old) in order.iter().enumerate() {
            new_indices[code.imported + old] = (code.imported + new) as u32;
        }
        Writer { code, order, new_indices }
    }

    fn encode(&mut self, function: &Function) -> Result<wasm_encoder::Function, Error> {
        let locals = self.val_types(function.locals[function.parameters..].to_vec())?;
        let mut encoded = wasm_encoder::Function::new_with_locals_types(locals);
        for operator in &function.body {
            encoded.instruction(&self.instruction(operator.clone())?);
        }
        Ok(encoded)
    }
}

impl Reencode for Writer<'_> {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_indices[old as usize])
    }

    /// Alignment is only a hint, so every access may as well give the same one.
    fn mem_arg(&mut self, access: wasmparser::MemArg) -> Result<MemArg, Error> {
        Ok(MemArg { offset: access.offset, align: 0, memory_index: access.memory })
    }

    fn parse_global_section(&mut self, new: &mut GlobalSection, old: GlobalSectionReader) -> Result<(), Error> {
        utils::parse_global_section(self, new, old)?;
        for constant in &self.code.constants {
            let (val_type, value) = match *constant {
                Constant::I32(value) => (wasm_encoder::ValType::I32, ConstExpr::i32_const(value)),
                Constant::I64(value) => (wasm_encoder::ValType::I64, ConstExpr::i64_const(value)),
            };
            new.global(GlobalType { val_type, mutable: false, shared: false }, &value);
        }
        Ok(())
    }

    fn parse_function_section(&mut self, new: &mut FunctionSection, _: FunctionSectionReader) -> Result<(), Error> {
        for position in self.order {
            new.function(self.code.functions[*position].type_index as u32);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, _: CodeSectionReader) -> Result<(), Error> {
        for position in self.order {
            new.function(&self.encode(&self.code.functions[*position])?);
        }
        Ok(())
    }
}
