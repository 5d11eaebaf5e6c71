//! The order in which a function's blocks are elaborated, and what its loops assign.

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use stellate_program::flow::{Block, Code, Var};
use stellate_program::liveness::live_in;

pub struct Order {
    /// In reverse postorder.
    pub blocks: Vec<Block>,
    pub live: SecondaryMap<Block, Vec<Var>>,
    /// For each block that a later one jumps back to: the live variables that may change on the way.
    pub carried: SecondaryMap<Block, Option<Vec<Var>>>,
    pub position: SecondaryMap<Block, usize>,
    /// The temporaries that are assigned once, and read once by a statement of the same block.
    pub fleeting: EntitySet<Var>,
}

impl Order {
    pub fn of(code: &Code) -> Self {
        let blocks = reverse_postorder(code);
        let live = live_in(&code.blocks);
        let mut position = SecondaryMap::new();
        let mut predecessors: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
        for (index, &block) in blocks.iter().enumerate() {
            position[block] = index;
            code.blocks[block].successors().for_each(|next| predecessors[next].push(block));
        }

        let mut carried: SecondaryMap<Block, Option<Vec<Var>>> = SecondaryMap::new();
        for &header in &blocks {
            let mut pending = predecessors[header].clone();
            pending.retain(|&before| position[before] >= position[header]);
            if pending.is_empty() {
                continue;
            }
            let mut body = rustc_hash::FxHashSet::from_iter([header]);
            let mut has_side_entry = false;
            while let Some(block) = pending.pop() {
                if position[block] < position[header] {
                    has_side_entry = true;
                } else if body.insert(block) {
                    pending.extend(&predecessors[block]);
                }
            }
            let assigned: rustc_hash::FxHashSet<Var> = body
                .iter()
                .flat_map(|&block| &code.blocks[block].statements)
                .filter_map(|statement| statement.target)
                .collect();
            // A generator resumes in the middle of its loops, with every variable loaded afresh.
            let changes = |var: &Var| has_side_entry || assigned.contains(var);
            carried[header] = Some(live[header].iter().copied().filter(changes).collect());
        }
        Self { blocks, live, carried, position, fleeting: fleeting(code) }
    }
}

fn fleeting(code: &Code) -> EntitySet<Var> {
    let mut assigned: SecondaryMap<Var, Vec<Block>> = SecondaryMap::new();
    let mut read: SecondaryMap<Var, Vec<Option<Block>>> = SecondaryMap::new();
    for (block, data) in &code.blocks {
        for statement in &data.statements {
            statement.op.for_each_use(|var| read[var].push(Some(block)));
            statement.target.into_iter().for_each(|var| assigned[var].push(block));
        }
        data.exit.used().into_iter().for_each(|var| read[var].push(None));
    }
    let mut fleeting = EntitySet::new();
    for (var, name) in &code.vars {
        if matches!((name, &assigned[var][..], &read[var][..]), (None, [a], [Some(b)]) if a == b) {
            fleeting.insert(var);
        }
    }
    fleeting
}

fn reverse_postorder(code: &Code) -> Vec<Block> {
    let successors = |block: Block| code.blocks[block].successors().collect::<Vec<_>>();
    let entry = Block::new(0);
    let mut seen = EntitySet::new();
    seen.insert(entry);
    let mut stack = vec![(entry, successors(entry))];
    let mut order = Vec::new();
    while let Some((block, rest)) = stack.last_mut() {
        match rest.pop() {
            Some(next) if seen.insert(next) => stack.push((next, successors(next))),
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
