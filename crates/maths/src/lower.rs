//! The library's language in Stellate's IR.

use stellate_graph::{Emitter, Hypergraph, Lowering, Type as GraphType, Value};
use stellate_ir::{
    Address, BinaryOp, Cast, Condition, Function, Module, Op, Operand, Region, RegionInfo, Type,
    UnaryOp,
};

use crate::lanes::Table;

const TABLES: &str = "maths tables";

/// One of the library's graphs as a function of one block. Its tables are added to `module`.
pub fn lower(graph: &Hypergraph, module: &mut Module) -> Function {
    graph.to_ir(&mut Lowerer { module })
}

struct Lowerer<'m> {
    module: &'m mut Module,
}

impl Lowerer<'_> {
    fn table_region(&mut self) -> Region {
        let regions = &mut self.module.regions;
        let known = regions.iter().find(|(_, info)| info.name == TABLES).map(|(region, _)| region);
        known.unwrap_or_else(|| {
            regions.push(RegionInfo { name: TABLES.to_owned(), presence_flag: false })
        })
    }
}

impl Lowering for Lowerer<'_> {
    fn ir_type(&self, ty: &GraphType) -> Type {
        let types = [
            (ty.is::<bool>(), Type::Bool),
            (ty.is::<u32>(), Type::I32),
            (ty.is::<u64>(), Type::I64),
            (ty.is::<f32>(), Type::F32),
            (ty.is::<f64>(), Type::F64),
        ];
        types.into_iter().find_map(|(is_it, ty)| is_it.then_some(ty)).unwrap_or(Type::Ptr)
    }

    fn constant(&mut self, value: &Value) -> Operand {
        let table = |Table(entries)| {
            let bytes: Vec<u8> = entries.iter().flat_map(|entry| entry.to_ne_bytes()).collect();
            let known = self.module.data.iter().find(|(_, data)| **data == bytes).map(|(id, _)| id);
            Operand::Data(known.unwrap_or_else(|| self.module.data.push(bytes)))
        };
        (value.get().map(|x: f64| Operand::Float(Type::F64, x.to_bits())))
            .or_else(|| value.get().map(|x: f32| Operand::Float(Type::F32, f64::from(x).to_bits())))
            .or_else(|| value.get().map(|x: u64| Operand::word(x as i64)))
            .or_else(|| value.get().map(|x: u32| Operand::Int(Type::I32, (x as i32).into())))
            .or_else(|| value.get().map(table))
            .expect("the library has no other constants")
    }

    fn operation(
        &mut self,
        name: &str,
        operands: &[Operand],
        results: &[Type],
        emitter: &mut Emitter,
    ) -> Vec<Operand> {
        let unary = |op| Op::Unary(op, operands[0]);
        let binary = |op| Op::Binary(op, operands[0], operands[1]);
        let compare = |condition| Op::Compare(condition, operands[0], operands[1]);
        let op = match (name, operands) {
            ("plus", _) => binary(BinaryOp::FAdd),
            ("minus", _) => binary(BinaryOp::FSub),
            ("times", _) => binary(BinaryOp::FMul),
            ("over", _) => binary(BinaryOp::FDiv),
            ("fma", &[a, b, c]) => Op::Fused(a, b, c),
            ("negated", _) => unary(UnaryOp::FNeg),
            ("abs", _) => unary(UnaryOp::FAbs),
            ("rounded", _) => unary(UnaryOp::RoundEven),
            ("below", _) => compare(Condition::Lt),
            ("above", _) => compare(Condition::Gt),
            ("equals" | "is", _) => compare(Condition::Eq),
            ("unless", &[usual, condition, other]) => Op::Select(condition, other, usual),
            ("bits", &[x]) | ("like", &[_, x]) => Op::Cast(Cast::Bits, x),
            ("double" | "single", &[x]) => Op::Cast(Cast::FloatResize, x),
            ("both" | "and", _) => binary(BinaryOp::And),
            ("either" | "or", _) => binary(BinaryOp::Or),
            ("xor", _) => binary(BinaryOp::Xor),
            ("fails", _) => unary(UnaryOp::Not),
            ("wrapping_plus", _) => binary(BinaryOp::Add),
            ("wrapping_minus", _) => binary(BinaryOp::Sub),
            ("up", _) => binary(BinaryOp::ShiftLeft),
            ("down", _) => binary(BinaryOp::UnsignedShiftRight),
            ("entry", &[at, base, Operand::Int(_, column)]) => {
                let index = match emitter.type_of(at) {
                    Type::I64 => at,
                    _ => emitter.emit(Op::Cast(Cast::ZeroExtend, at), Type::I64),
                };
                Op::Load(Address {
                    base,
                    index,
                    scale: 8,
                    offset: 8 * column as u32,
                    region: self.table_region(),
                })
            }
            _ => unreachable!("the library has no operation `{name}`"),
        };
        vec![emitter.emit(op, results[0])]
    }
}
