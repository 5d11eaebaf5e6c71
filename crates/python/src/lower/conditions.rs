//! Comparisons, `and`, `or`, `not` and conditional expressions.
//!
//! In a test they become branches and no values, so that each part narrows what it looks at.

use ruff_python_ast::{self as ast, BoolOp, CmpOp, Expr};
use stellate_program::flow::{Block, CompareOp, Op, Var};

use super::Lowerer;

impl<'a> Lowerer<'a> {
    /// Goes on if `test` is true, and leaves for `otherwise` if not.
    pub(super) fn require(&mut self, test: &'a Expr, otherwise: Block) {
        let then = self.graph.block();
        self.condition(test, then, otherwise);
        self.graph.enter(then);
    }

    pub(super) fn condition(&mut self, test: &'a Expr, then: Block, otherwise: Block) {
        self.at(test, |this| match test {
            Expr::BooleanLiteral(known) => {
                this.graph.jump(if known.value { then } else { otherwise })
            }
            Expr::UnaryOp(not) if not.op == ast::UnaryOp::Not => {
                this.condition(&not.operand, otherwise, then)
            }
            Expr::BoolOp(chain) => {
                let (last, first) = chain.values.split_last().expect("an operator has operands");
                for operand in first {
                    let next = this.graph.block();
                    match chain.op {
                        BoolOp::And => this.condition(operand, next, otherwise),
                        BoolOp::Or => this.condition(operand, then, next),
                    }
                    this.graph.enter(next);
                }
                this.condition(last, then, otherwise);
            }
            Expr::Compare(chain) => this.comparison_condition(chain, then, otherwise),
            _ => {
                let value = this.expression(test);
                this.graph.branch(value, then, otherwise);
            }
        });
    }

    fn comparison_condition(&mut self, chain: &'a ast::ExprCompare, then: Block, otherwise: Block) {
        let mut left = self.expression(&chain.left);
        for index in 0..chain.ops.len() {
            let is_last = index + 1 == chain.ops.len();
            let holds = if is_last { then } else { self.graph.block() };
            match self.link(chain, index, &mut left) {
                (test, false) => self.graph.branch(test, holds, otherwise),
                (test, true) => self.graph.branch(test, otherwise, holds),
            }
            if !is_last {
                self.graph.enter(holds);
            }
        }
    }

    pub(super) fn comparison_chain(&mut self, chain: &'a ast::ExprCompare) -> Var {
        let mut left = self.expression(&chain.left);
        self.short_circuit(BoolOp::And, chain.ops.len(), |this, index| {
            let (test, is_negated) = this.link(chain, index, &mut left);
            if is_negated { this.graph.value(Op::Not(test)) } else { test }
        })
    }

    /// One comparison of a chain, and whether its result is to be negated. Advances `left`.
    fn link(&mut self, chain: &'a ast::ExprCompare, index: usize, left: &mut Var) -> (Var, bool) {
        let (op, operand) = (chain.ops[index], &chain.comparators[index]);
        let right = match op {
            CmpOp::In | CmpOp::NotIn if index + 1 == chain.ops.len() => {
                self.searched(operand, *left)
            }
            _ => self.expression(operand),
        };
        let left = std::mem::replace(left, right);
        let test = self.graph.value(match op {
            CmpOp::Eq => Op::Compare(CompareOp::Eq, left, right),
            CmpOp::NotEq => Op::Compare(CompareOp::Ne, left, right),
            CmpOp::Lt => Op::Compare(CompareOp::Lt, left, right),
            CmpOp::LtE => Op::Compare(CompareOp::Le, left, right),
            CmpOp::Gt => Op::Compare(CompareOp::Gt, left, right),
            CmpOp::GtE => Op::Compare(CompareOp::Ge, left, right),
            CmpOp::Is | CmpOp::IsNot => Op::Is(left, right),
            CmpOp::In | CmpOp::NotIn => Op::Contains { container: right, item: left },
        });
        (test, matches!(op, CmpOp::IsNot | CmpOp::NotIn))
    }

    pub(super) fn boolean_chain(&mut self, chain: &'a ast::ExprBoolOp) -> Var {
        self.short_circuit(chain.op, chain.values.len(), |this, index| {
            this.expression(&chain.values[index])
        })
    }

    /// The first of `count` operands that decides the chain, or else the last.
    fn short_circuit(
        &mut self,
        op: BoolOp,
        count: usize,
        mut operand: impl FnMut(&mut Self, usize) -> Var,
    ) -> Var {
        if count == 1 {
            return operand(self, 0);
        }
        let (result, end) = (self.graph.temporary(), self.graph.block());
        for index in 0..count - 1 {
            let (value, next) = (operand(self, index), self.graph.block());
            match op {
                BoolOp::And => self.graph.leave_if(value, next),
                BoolOp::Or => self.graph.require(value, next),
            }
            // Copying after the branch gives the result the narrowed type.
            self.graph.assign(result, Op::Copy(value));
            self.graph.jump(end);
            self.graph.enter(next);
        }
        let last = operand(self, count - 1);
        self.graph.assign(result, Op::Copy(last));
        self.graph.enter(end);
        result
    }

    pub(super) fn choice(&mut self, choice: &'a ast::ExprIf) -> Var {
        let (result, otherwise, end) =
            (self.graph.temporary(), self.graph.block(), self.graph.block());
        self.require(&choice.test, otherwise);
        for (arm, next) in [(&choice.body, otherwise), (&choice.orelse, end)] {
            let value = self.expression(arm);
            self.graph.assign(result, Op::Copy(value));
            self.graph.jump(end);
            self.graph.enter(next);
        }
        result
    }
}
