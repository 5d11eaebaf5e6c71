//! A graph as a function of Stellate's IR.

use stellate_ir::{self as ir, Operand};

use crate::{Hypergraph, Label, Type, Value};

/// What a language's types, constants and operations are in the IR.
pub trait Lowering {
    fn ir_type(&self, ty: &Type) -> ir::Type;
    fn constant(&mut self, value: &Value) -> Operand;
    /// Returns an operand for each of `results`.
    fn operation(
        &mut self,
        name: &str,
        operands: &[Operand],
        results: &[ir::Type],
        emitter: &mut Emitter,
    ) -> Vec<Operand>;
}

/// Appends to the one block of a function.
#[derive(Default)]
pub struct Emitter {
    function: ir::Function,
    block: ir::BlockData,
}

impl Emitter {
    pub fn type_of(&self, operand: Operand) -> ir::Type {
        self.function.type_of(operand)
    }

    pub fn emit(&mut self, op: ir::Op, result: ir::Type) -> Operand {
        let value = self.function.values.push(result);
        self.block.insts.push(ir::Inst { results: [value].into_iter().collect(), op, loc: None });
        Operand::Value(value)
    }
}

impl Hypergraph {
    pub fn to_ir(&self, lowering: &mut dyn Lowering) -> ir::Function {
        let graph = self.flattened();
        let mut emitter = Emitter::default();
        // Nodes are numbered in the order in which they get their values.
        let mut operands = Vec::new();
        for &input in &graph.inputs {
            let param = emitter.function.values.push(lowering.ir_type(graph.type_of(input)));
            emitter.block.params.push(param);
            operands.push(Operand::Value(param));
        }
        for edge in &graph.edges {
            if let Label::Constant(value) = &edge.label {
                operands.push(lowering.constant(value));
                continue;
            }
            let inputs: Vec<Operand> = edge.inputs.iter().map(|node| operands[node.0]).collect();
            let results: Vec<ir::Type> =
                edge.outputs.iter().map(|&node| lowering.ir_type(graph.type_of(node))).collect();
            operands.extend(lowering.operation(edge.name(), &inputs, &results, &mut emitter));
        }
        let Emitter { mut function, mut block } = emitter;
        block.terminator =
            ir::Terminator::Return(graph.outputs.iter().map(|node| operands[node.0]).collect());
        function.blocks.push(block);
        function.results =
            graph.outputs.iter().map(|&node| lowering.ir_type(graph.type_of(node))).collect();
        function.name = graph.name;
        function
    }
}
