//! The control-flow graph of a function, its dominators and its natural loops.
//!
//! Dominators follow Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::{Block, Function, LoopHint, Op, Terminator};

const UNREACHED: usize = usize::MAX;

/// The blocks that can be reached, and the edges between them.
pub struct Cfg {
    /// Reverse postorder: but for the edges that close cycles, predecessors come first.
    pub order: Vec<Block>,
    rank: Vec<usize>,
    predecessors: Vec<SmallVec<[Block; 2]>>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let count = function.blocks.len();
        let mut seen = vec![false; count];
        let mut order = Vec::with_capacity(count);
        let mut stack = vec![(function.entry(), 2)];
        seen[0] = true;
        while let Some((block, remaining)) = stack.last_mut() {
            if *remaining == 0 {
                order.push(*block);
                stack.pop();
                continue;
            }
            *remaining -= 1;
            if let Some(target) = function.blocks[*block].terminator.target(*remaining)
                && !std::mem::replace(&mut seen[target.block.index()], true)
            {
                stack.push((target.block, 2));
            }
        }
        order.reverse();

        let mut rank = vec![UNREACHED; count];
        let mut predecessors = vec![SmallVec::new(); count];
        for (position, &block) in order.iter().enumerate() {
            rank[block.index()] = position;
            for target in function.blocks[block].terminator.targets() {
                predecessors[target.block.index()].push(block);
            }
        }
        Self { order, rank, predecessors }
    }

    /// A block appears once for each of its edges.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block.index()]
    }

    /// The block's position in `order`.
    pub fn rank(&self, block: Block) -> usize {
        self.rank[block.index()]
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank(block) != UNREACHED
    }

    /// Every cycle has such an edge, in irreducible graphs too.
    pub fn is_retreating(&self, from: Block, to: Block) -> bool {
        self.rank(to) <= self.rank(from)
    }

    pub fn starts_cycle(&self, block: Block) -> bool {
        self.predecessors(block).iter().any(|&from| self.is_retreating(from, block))
    }
}

/// The dominator tree of the blocks that can be reached.
pub struct Dominators {
    /// A preorder of the tree, with siblings in reverse postorder.
    pub preorder: Vec<Block>,
    parent: Vec<Block>,
    /// Each block's subtree, as a range of `preorder`.
    subtree: Vec<(usize, usize)>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Self {
        let parents = parent_ranks(cfg);
        let mut sizes = vec![1; parents.len()];
        for rank in (1..parents.len()).rev() {
            sizes[parents[rank]] += sizes[rank];
        }
        let entry = cfg.order[0];
        let mut tree = Self {
            preorder: vec![entry; parents.len()],
            parent: vec![entry; cfg.rank.len()],
            subtree: vec![(UNREACHED, 0); cfg.rank.len()],
        };
        let mut next_child = vec![0; parents.len()];
        for (rank, &block) in cfg.order.iter().enumerate() {
            let start = next_child[parents[rank]];
            next_child[parents[rank]] += sizes[rank];
            next_child[rank] = start + 1;
            tree.preorder[start] = block;
            tree.parent[block.index()] = cfg.order[parents[rank]];
            tree.subtree[block.index()] = (start, start + sizes[rank]);
        }
        tree
    }

    /// The immediate dominator. The entry is its own.
    pub fn parent(&self, block: Block) -> Block {
        self.parent[block.index()]
    }

    /// A block dominates itself.
    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        let (start, end) = self.subtree[upper.index()];
        (start..end).contains(&self.subtree[lower.index()].0)
    }

    pub fn common(&self, mut first: Block, second: Block) -> Block {
        while !self.dominates(first, second) {
            first = self.parent(first);
        }
        first
    }
}

fn parent_ranks(cfg: &Cfg) -> Vec<usize> {
    let mut parents = vec![UNREACHED; cfg.order.len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (rank, &block) in cfg.order.iter().enumerate().skip(1) {
            let mut common = UNREACHED;
            for &from in cfg.predecessors(block).iter().rev() {
                let mut other = cfg.rank(from);
                if parents[other] == UNREACHED {
                    continue;
                }
                while common != UNREACHED && common != other {
                    if common > other {
                        common = parents[common];
                    } else {
                        other = parents[other];
                    }
                }
                common = other;
            }
            changed |= std::mem::replace(&mut parents[rank], common) != common;
        }
    }
    parents
}

/// A cycle whose header dominates it.
pub struct Loop {
    pub header: Block,
    /// In reverse postorder, with the header and the blocks of inner loops.
    pub blocks: Vec<Block>,
    /// The blocks that jump back to the header.
    pub latches: Vec<Block>,
    /// The index of the loop around it.
    pub parent: Option<usize>,
    /// It holds no other cycle, natural or not.
    pub is_innermost: bool,
}

impl Loop {
    pub fn ops<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = &'a Op> {
        self.blocks.iter().flat_map(|&block| &function.blocks[block].insts).map(|inst| &inst.op)
    }

    pub fn has_hint(&self, function: &Function, hint: LoopHint) -> bool {
        let params = &function.blocks[self.header].params;
        self.ops(function)
            .any(|op| params.iter().any(|&counter| *op == Op::LoopHint(hint, counter.into())))
    }
}

pub struct Loops {
    /// Inner loops come before the loops around them.
    pub all: Vec<Loop>,
    innermost: Vec<Option<usize>>,
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut loops = Self { all: Vec::new(), innermost: vec![None; cfg.rank.len()] };
        for &header in cfg.order.iter().rev() {
            let mut latches = cfg.predecessors(header).to_vec();
            latches.retain(|&from| dominators.dominates(header, from));
            latches.dedup();
            if !latches.is_empty() {
                loops.discover(cfg, header, latches);
            }
        }
        for &block in &cfg.order {
            let starts_cycle = cfg.starts_cycle(block);
            let mut next = loops.innermost(block);
            while let Some(index) = next {
                let around = &mut loops.all[index];
                around.blocks.push(block);
                around.is_innermost &= !starts_cycle || block == around.header;
                next = around.parent;
            }
        }
        loops
    }

    fn discover(&mut self, cfg: &Cfg, header: Block, latches: Vec<Block>) {
        let index = self.all.len();
        let mut pending = latches.clone();
        self.all.push(Loop { header, blocks: vec![], latches, parent: None, is_innermost: true });
        self.innermost[header.index()] = Some(index);
        while let Some(block) = pending.pop() {
            let Some(outermost) = self.around(block).last() else {
                self.innermost[block.index()] = Some(index);
                pending.extend(cfg.predecessors(block));
                continue;
            };
            if outermost != index {
                self.all[outermost].parent = Some(index);
                pending.extend(cfg.predecessors(self.all[outermost].header));
            }
        }
    }

    /// Blocks that were added after the analysis are in no loop.
    pub fn innermost(&self, block: Block) -> Option<usize> {
        *self.innermost.get(block.index())?
    }

    /// The indices of the loops that hold a block, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost(block), |&index| self.all[index].parent)
    }

    pub fn contains(&self, index: usize, block: Block) -> bool {
        self.around(block).any(|around| around == index)
    }
}

/// All three analyses of one function.
pub struct Flow {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
    /// Every cycle lies in a natural loop, and passes its header.
    pub is_reducible: bool,
}

impl Flow {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        let is_reducible = cfg.order.iter().all(|&to| {
            let mut edges = cfg.predecessors(to).iter();
            edges.all(|&from| !cfg.is_retreating(from, to) || dominators.dominates(to, from))
        });
        Self { cfg, dominators, loops, is_reducible }
    }

    /// Whether the block may lie on a cycle.
    pub fn may_repeat(&self, block: Block) -> bool {
        !self.is_reducible || self.loops.innermost(block).is_some()
    }
}

/// By the index of each block, whether every path from it ends in an exception.
pub fn doomed_blocks(function: &Function, cfg: &Cfg) -> Vec<bool> {
    let mut doomed = vec![false; function.blocks.len()];
    for &block in cfg.order.iter().rev() {
        let data = &function.blocks[block];
        doomed[block.index()] = data.insts.iter().any(|inst| inst.op.always_fails())
            || !matches!(data.terminator, Terminator::Return(_))
                && data.terminator.targets().all(|target| doomed[target.block.index()]);
    }
    doomed
}
