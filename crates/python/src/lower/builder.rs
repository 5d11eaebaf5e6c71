//! Appends statements and blocks to a graph. It knows nothing of Python's syntax.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use stellate_diagnostics::Span;
use stellate_program::flow::{Arg, Block, BlockData, Exit, Op, Statement, Var};
use stellate_program::{Literal, Name};

pub(super) struct Builder {
    pub vars: PrimaryMap<Var, Option<Name>>,
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The source of what is being emitted.
    pub span: Span,
    /// The handler of the blocks that are entered from now on.
    pub handler: Option<Block>,
    /// None after an exit, until another block is entered.
    current: Option<Block>,
    /// The blocks in the order in which they were entered, which follows the source.
    order: Vec<Block>,
}

impl Builder {
    pub fn new(span: Span) -> Self {
        Self {
            vars: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            span,
            handler: None,
            current: None,
            order: Vec::new(),
        }
    }

    pub fn temporary(&mut self) -> Var {
        self.vars.push(None)
    }

    pub fn variable(&mut self, name: Name) -> Var {
        self.vars.push(Some(name))
    }

    /// A block that jumps to itself until it is given an exit.
    pub fn block(&mut self) -> Block {
        let exit = Exit::Jump(self.blocks.next_key());
        self.blocks.push(BlockData {
            statements: Vec::new(),
            exit,
            exit_span: self.span,
            handler: None,
        })
    }

    /// Continues in `block`. The current block, if it has no exit yet, falls into it.
    pub fn enter(&mut self, block: Block) {
        self.jump(block);
        self.blocks[block].handler = self.handler;
        self.order.push(block);
        self.current = Some(block);
    }

    pub fn enter_new(&mut self) -> Block {
        let block = self.block();
        self.enter(block);
        block
    }

    /// The block being filled. Code after an exit gets one that nothing reaches.
    pub fn current(&mut self) -> Block {
        self.current.unwrap_or_else(|| self.enter_new())
    }

    /// Sends the exceptions of what follows to `handler`.
    pub fn protect(&mut self, handler: Option<Block>) {
        if std::mem::replace(&mut self.handler, handler) != handler && self.current.is_some() {
            self.enter_new();
        }
    }

    pub fn exit(&mut self, exit: Exit) {
        let block = self.current();
        self.blocks[block].exit = exit;
        self.blocks[block].exit_span = self.span;
        self.current = None;
    }

    pub fn jump(&mut self, target: Block) {
        if self.current.is_some() {
            self.exit(Exit::Jump(target));
        }
    }

    pub fn branch(&mut self, test: Var, then: Block, otherwise: Block) {
        self.exit(Exit::Branch { test, then, otherwise });
    }

    /// Goes on if `test` is true, and leaves for `otherwise` if not.
    pub fn require(&mut self, test: Var, otherwise: Block) {
        let next = self.block();
        self.branch(test, next, otherwise);
        self.enter(next);
    }

    /// Leaves for `then` if `test` is true, and goes on if not.
    pub fn leave_if(&mut self, test: Var, then: Block) {
        let next = self.block();
        self.branch(test, then, next);
        self.enter(next);
    }

    pub fn assign(&mut self, target: Var, op: Op) {
        self.push(Some(target), op);
    }

    pub fn effect(&mut self, op: Op) {
        self.push(None, op);
    }

    pub fn value(&mut self, op: Op) -> Var {
        let target = self.temporary();
        self.assign(target, op);
        target
    }

    fn push(&mut self, target: Option<Var>, op: Op) {
        let block = self.current();
        self.blocks[block].statements.push(Statement { target, op, span: self.span });
    }

    pub fn int(&mut self, value: usize) -> Var {
        self.value(Op::Literal(Literal::Int(value as i128)))
    }

    pub fn string(&mut self, text: &str) -> Var {
        self.value(Op::Literal(Literal::Str(text.into())))
    }

    pub fn library(&mut self, name: &str) -> Var {
        self.value(Op::Library(name.into()))
    }

    pub fn call(&mut self, callee: Var, args: &[Var]) -> Var {
        self.value(Op::Call { callee, args: args.iter().copied().map(Arg::Positional).collect() })
    }

    pub fn call_library(&mut self, name: &str, args: &[Var]) -> Var {
        let callee = self.library(name);
        self.call(callee, args)
    }

    pub fn call_method(&mut self, receiver: Var, name: &str, args: &[Var]) -> Var {
        let callee = self.value(Op::Attr(receiver, name.into()));
        self.call(callee, args)
    }

    pub fn item(&mut self, sequence: Var, index: usize) -> Var {
        let index = self.int(index);
        self.value(Op::Item(sequence, index))
    }

    /// Goes on with `value` unless it is `done()`.
    pub fn leave_if_done(&mut self, value: Var, then: Block) {
        let is_done = self.call_library("intrinsics.is_done", &[value]);
        self.leave_if(is_done, then);
    }

    pub fn reachable_from(&self, start: Block) -> EntitySet<Block> {
        let mut reached = EntitySet::new();
        let mut pending = vec![start];
        while let Some(block) = pending.pop() {
            if reached.insert(block) {
                pending.extend(self.blocks[block].successors());
            }
        }
        reached
    }

    /// The variables, and the blocks that `entry` reaches, with `entry` first.
    pub fn finish(
        mut self,
        entry: Block,
    ) -> (PrimaryMap<Var, Option<Name>>, PrimaryMap<Block, BlockData>) {
        let reached = self.reachable_from(entry);
        self.order.retain(|&block| block != entry && reached.contains(block));
        self.order.insert(0, entry);
        let mut numbers = SecondaryMap::with_default(entry);
        for (index, &block) in self.order.iter().enumerate() {
            numbers[block] = cranelift_entity::EntityRef::new(index);
        }
        let mut kept: Vec<_> =
            self.blocks.into_iter().filter(|(b, _)| reached.contains(*b)).collect();
        kept.sort_by_key(|&(block, _)| numbers[block]);
        let renumbered = kept.into_iter().map(|(_, mut data)| {
            let targets = match &mut data.exit {
                Exit::Jump(target) => [Some(target), None],
                Exit::Branch { then, otherwise, .. } => [Some(then), Some(otherwise)],
                Exit::Return(_) | Exit::Raise(_) | Exit::Reraise(_) => [None, None],
            };
            for target in targets.into_iter().flatten().chain(&mut data.handler) {
                *target = numbers[*target];
            }
            data
        });
        (self.vars, renumbered.collect())
    }
}
