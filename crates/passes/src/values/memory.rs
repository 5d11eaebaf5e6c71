//! What memory is known to hold at the current point of a walk down the dominator tree.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use stellate_ir::{Address, Block, Cfg, Dominators, Function, Inst, Op, Operand, Type, Value};

use crate::effects::{Program, Regions, is_allocation};

/// A value is forgotten after this many writes, which keeps the walk linear.
const MOST_WRITES: usize = 128;

enum Write {
    At(Address, Type),
    Anywhere(Regions),
}

struct Held {
    value: Operand,
    ty: Type,
    block: Block,
    /// The numbers of writes on the path, and of allocations seen, when it became known.
    writes: usize,
    allocations: usize,
}

pub struct Memory {
    held: FxHashMap<Address, Held>,
    /// The writes on the way from the entry to the current point.
    path: Vec<(Block, Write)>,
    written_by: SecondaryMap<Block, Regions>,
    /// For each block, the last merge whose search passed it.
    searched_for: SecondaryMap<Block, Option<Block>>,
    /// The results of allocations, counted from 1.
    allocated: SecondaryMap<Value, usize>,
    allocations: usize,
}

impl Memory {
    pub fn new(function: &Function, program: &Program<'_>) -> Self {
        let mut written_by: SecondaryMap<Block, Regions> = SecondaryMap::new();
        for (block, data) in &function.blocks {
            for regions in data.insts.iter().filter_map(|inst| program.writes(&inst.op)) {
                written_by[block] |= regions;
            }
        }
        Self {
            held: FxHashMap::default(),
            path: Vec::new(),
            written_by,
            searched_for: SecondaryMap::new(),
            allocated: SecondaryMap::new(),
            allocations: 0,
        }
    }

    /// Accounts for the writes on all paths from the block's dominator.
    pub fn enter(&mut self, block: Block, cfg: &Cfg, dominators: &Dominators) {
        while self.path.pop_if(|(at, _)| !dominators.dominates(*at, block)).is_some() {}
        let (mut pending, mut between) = (cfg.predecessors(block).to_vec(), Regions::default());
        while let Some(from) = pending.pop() {
            if from != dominators.parent(block)
                && self.searched_for[from].replace(block) != Some(block)
            {
                between |= self.written_by[from];
                pending.extend(cfg.predecessors(from));
            }
        }
        if between != Regions::default() {
            self.path.push((block, Write::Anywhere(between)));
        }
    }

    pub fn record(
        &mut self,
        function: &Function,
        block: Block,
        inst: &Inst,
        program: &Program<'_>,
    ) {
        let (address, value) = match inst.op {
            Op::Load(address) => (address, inst.results[0].into()),
            Op::Store(address, value) => {
                self.path.push((block, Write::At(address, function.type_of(value))));
                (address, value)
            }
            ref op if is_allocation(op) => {
                self.allocations += 1;
                self.allocated[inst.results[0]] = self.allocations;
                return;
            }
            ref op => {
                return self
                    .path
                    .extend(program.writes(op).map(|all| (block, Write::Anywhere(all))));
            }
        };
        let (ty, writes, allocations) =
            (function.type_of(value), self.path.len(), self.allocations);
        self.held.insert(address, Held { value, ty, block, writes, allocations });
    }

    pub fn held_at(
        &self,
        address: &Address,
        ty: Type,
        block: Block,
        dominators: &Dominators,
    ) -> Option<Operand> {
        let held = self
            .held
            .get(address)
            .filter(|it| it.ty == ty && dominators.dominates(it.block, block))?;
        let since = &self.path[held.writes..];
        let is_intact = since.len() <= MOST_WRITES
            && since.iter().all(|(_, write)| match write {
                Write::At(other, other_ty) => self.are_apart((address, held), (other, *other_ty)),
                Write::Anywhere(regions) => !regions.contains(address),
            });
        is_intact.then_some(held.value)
    }

    fn are_apart(&self, (read, held): (&Address, &Held), (written, ty): (&Address, Type)) -> bool {
        let serial = |base: Operand| base.as_value().map_or(0, |value| self.allocated[value]);
        let (read_serial, written_serial) = (serial(read.base), serial(written.base));
        let offsets = read.constant_offset().zip(written.constant_offset());
        let disjoint = offsets.is_some_and(|(a, b)| {
            a.saturating_add(held.ty.bytes().into()) <= b
                || b.saturating_add(ty.bytes().into()) <= a
        });
        read.region != written.region
            || written_serial > held.allocations
            || read_serial != written_serial && read_serial > 0 && written_serial > 0
            || disjoint && (read.is_field() || read.base == written.base)
    }
}
