//! Which variables may still be read when a block starts.
//!
//! Each use is followed backwards until it meets an assignment, so the cost is the size of the
//! answer, however many temporaries a long function has.

use cranelift_entity::{PrimaryMap, SecondaryMap};

use crate::flow::{Block, BlockData, Var};

/// The variables that are live at the start of each block, in ascending order.
pub fn live_in(blocks: &PrimaryMap<Block, BlockData>) -> SecondaryMap<Block, Vec<Var>> {
    let mut predecessors: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
    let mut exposed_in: SecondaryMap<Var, Vec<Block>> = SecondaryMap::new();
    let mut assigned_in: SecondaryMap<Var, Vec<Block>> = SecondaryMap::new();
    for (block, data) in blocks {
        data.successors().for_each(|next| predecessors[next].push(block));
        let mut read = |var: Var, assigned_in: &SecondaryMap<Var, Vec<Block>>| {
            if assigned_in[var].last() != Some(&block) {
                exposed_in[var].push(block);
            }
        };
        for statement in &data.statements {
            statement.op.for_each_use(|var| read(var, &assigned_in));
            if let Some(target) = statement.target {
                assigned_in[target].push(block);
            }
        }
        data.exit.used().into_iter().for_each(|var| read(var, &assigned_in));
    }

    let mut live: SecondaryMap<Block, Vec<Var>> = SecondaryMap::new();
    for (var, uses) in exposed_in.iter() {
        let mut pending = uses.clone();
        while let Some(block) = pending.pop() {
            if live[block].last() == Some(&var) {
                continue;
            }
            live[block].push(var);
            // A handler may be entered before the assignment has happened.
            pending.extend(predecessors[block].iter().filter(|&&before| {
                blocks[before].handler == Some(block)
                    || assigned_in[var].binary_search(&before).is_err()
            }));
        }
    }
    live
}
