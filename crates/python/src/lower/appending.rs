//! Makes `text += piece` in a loop take linear time, as CPython does by counting references.
//!
//! A local that is somewhere assigned a string literal gets a hidden flag, which says that only
//! this variable refers to its string. Appending sets the flag, and may then grow the string in
//! place. Any other assignment, and any use that could keep a reference, clears it.

use cranelift_entity::PrimaryMap;
use stellate_program::flow::{Arg, BinaryOp, Block, BlockData, Op, Statement, Var};
use stellate_program::{Literal, Name};

type Vars = PrimaryMap<Var, Option<Name>>;

pub(super) fn grow_strings_in_place(vars: &mut Vars, blocks: &mut PrimaryMap<Block, BlockData>) {
    let pairs = || blocks.values().flat_map(|block| block.statements.windows(2));
    let mut texts: Vec<Var> = pairs().filter_map(appended_variable).collect();
    texts.sort();
    texts.dedup();
    texts.retain(|&text| pairs().any(|pair| assigns_string(pair, text)));
    for text in texts {
        let mut rewriter = Rewriter { text, owned: vars.push(None), vars, done: Vec::new() };
        for (index, block) in blocks.values_mut().enumerate() {
            if index == 0 {
                let op = Op::Literal(Literal::Bool(false));
                let (target, span) = (Some(rewriter.owned), block.exit_span);
                rewriter.done.push(Statement { target, op, span });
            }
            rewriter.rewrite(std::mem::take(&mut block.statements));
            block.statements = std::mem::take(&mut rewriter.done);
        }
    }
}

/// The variable that the second statement assigns, if it takes the result of the first.
fn receiver(first: &Statement, second: &Statement) -> Option<Var> {
    second.target.filter(|_| matches!(second.op, Op::Copy(from) if Some(from) == first.target))
}

fn assigns_string(pair: &[Statement], text: Var) -> bool {
    matches!(pair[0].op, Op::Literal(Literal::Str(_))) && receiver(&pair[0], &pair[1]) == Some(text)
}

fn appended_variable(pair: &[Statement]) -> Option<Var> {
    let (text, _) = addition(&pair[0])?;
    receiver(&pair[0], &pair[1]).filter(|&target| target == text)
}

fn addition(statement: &Statement) -> Option<(Var, Var)> {
    match statement.op {
        Op::Binary { op: BinaryOp::Add, in_place: true, left, right, .. } if left != right => {
            Some((left, right))
        }
        _ => None,
    }
}

struct Rewriter<'a> {
    text: Var,
    owned: Var,
    vars: &'a mut Vars,
    done: Vec<Statement>,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, statements: Vec<Statement>) {
        let mut rest = statements.into_iter().peekable();
        while let Some(statement) = rest.next() {
            let stores = |next: &Statement| receiver(&statement, next) == Some(self.text);
            if let Some((_, piece)) = addition(&statement).filter(|&(left, _)| left == self.text)
                && let Some(store) = rest.next_if(stores)
            {
                let both = self.call(&statement, "append", &[self.text, piece, self.owned]);
                for (index, target) in [(0, statement.target), (1, Some(self.owned))] {
                    let index = self.value(&statement, Op::Literal(Literal::Int(index)));
                    self.push(&statement, target, Op::Item(both, index));
                }
                self.done.push(store);
            } else {
                self.note_use(&statement);
                self.done.push(statement);
            }
        }
    }

    /// Brings the flag up to date before a statement that does not append.
    fn note_use(&mut self, statement: &Statement) {
        let mut is_used = false;
        statement.op.for_each_use(|var| is_used |= var == self.text);
        let flag = match statement.op {
            _ if statement.target == Some(self.text) => Op::Literal(Literal::Bool(false)),
            _ if !is_used => return,
            Op::Bound { .. } | Op::Not(_) => return,
            Op::Item(_, key) if key != self.text => return,
            Op::Call { callee, ref args } if args.len() == 1 => {
                Op::Copy(self.call(statement, "stays_owned", &[callee, self.owned]))
            }
            _ => Op::Literal(Literal::Bool(false)),
        };
        self.push(statement, Some(self.owned), flag);
    }

    fn call(&mut self, at: &Statement, helper: &str, args: &[Var]) -> Var {
        let callee = self.value(at, Op::Library(format!("appending.{helper}").into()));
        self.value(
            at,
            Op::Call { callee, args: args.iter().copied().map(Arg::Positional).collect() },
        )
    }

    fn value(&mut self, at: &Statement, op: Op) -> Var {
        let target = self.vars.push(None);
        self.push(at, Some(target), op);
        target
    }

    fn push(&mut self, at: &Statement, target: Option<Var>, op: Op) {
        self.done.push(Statement { target, op, span: at.span });
    }
}
