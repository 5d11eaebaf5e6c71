//! Gathers the reachable instances into a module, and resolves what elaboration left provisional.

use cranelift_entity::{EntityRef, SecondaryMap};
use stellate_diagnostics::Position;
use stellate_ir::{FuncId, Loc, Location, Module, Op};

use crate::body::decode_region;
use crate::instances::InstanceId;
use crate::program::Program;
use crate::records::Placement;
use crate::shapes::ShapeId;

/// The records and regions stay in `placement`, since describing the boundary may add to them.
pub fn link(program: &mut Program<'_>, placement: &mut Placement, entry: InstanceId) -> Module {
    let mut module = Module::default();
    let mut numbers: SecondaryMap<InstanceId, Option<FuncId>> = SecondaryMap::new();
    let mut order = vec![entry];
    numbers[entry] = Some(FuncId::new(0));
    while let Some(&id) = order.get(module.functions.len()) {
        let instance = &mut program.instances[id];
        let mut function = std::mem::take(&mut instance.output.function);
        let first_location = module.locations.len();
        for &span in &instance.output.spans {
            let code = &instance.definition.code;
            let position = Position { file: code.file.clone(), span };
            module.locations.push(Location {
                position,
                function: code.name.to_string(),
                inlined_at: None,
            });
        }
        for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
            inst.loc = inst.loc.map(|loc| Loc::new(first_location + loc.index()));
            match &mut inst.op {
                Op::Load(address) | Op::Store(address, _) => {
                    if let Some((cell, is_flag)) = decode_region(address.region) {
                        address.offset += placement.offset(program, cell, is_flag);
                        address.region = placement.region(program, cell, is_flag);
                    }
                }
                Op::New(record) => {
                    *record = placement.record(program, ShapeId::new(record.index()))
                }
                Op::Call(callee, _) => {
                    let instance = InstanceId::new(callee.index());
                    *callee = *numbers[instance].get_or_insert_with(|| {
                        order.push(instance);
                        FuncId::new(order.len() - 1)
                    });
                }
                _ => {}
            }
        }
        module.functions.push(function);
    }
    module.data = std::mem::take(&mut program.tables.data.entries);
    module.externs = std::mem::take(&mut program.tables.externs.entries);
    module.failures = std::mem::take(&mut program.tables.failures.entries);
    module
}
