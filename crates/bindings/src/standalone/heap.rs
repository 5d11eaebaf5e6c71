//! Captures the objects that exist at entry: they are copied in as for a call, and the plan then
//! tells where the pointers lie.

use std::slice;

use pyo3::prelude::*;
use rustc_hash::FxHashMap;
use stellate_diagnostics::Diagnostic;
use stellate_program::Name;
use stellate_runtime::Context;
use stellate_runtime::standalone::{ImageBlock, Pointer};

use crate::crossing::{Crossing, Stop};
use crate::errors::{internal_error, refusal};
use crate::live::access::Object;
use crate::plan::{Buffer, Plan, Record, Shape, Slot};

const STATICS: usize = 0;
const TAG: usize = size_of::<u32>();

/// The statics, and then each block that they lead to.
pub fn capture<'py>(
    py: Python<'py>,
    plan: &Plan,
    arguments: &[Object<'py>],
) -> PyResult<Vec<ImageBlock>> {
    Context::with(plan.statics_size, |context| {
        let mut crossing = Crossing::new(py, plan, context);
        match crossing.enter(arguments) {
            Ok(()) => {}
            Err(Stop::Error(error)) => return Err(*error),
            Err(Stop::Misfit | Stop::Busy(_)) => {
                return Err(internal_error(format!("{} does not fit its type", crossing.misfit)));
            }
        }
        let mut capture =
            Capture { plan, context, blocks: Vec::new(), numbers: <_>::default(), pending: vec![] };
        capture.everything().map_err(|name| {
            let headline = format!("`{name}` exists only in the interpreter");
            refusal(py, &[Diagnostic::unsupported("needs-interpreter", headline)])
        })?;
        Ok(capture.blocks)
    })
}

#[derive(Clone, Copy)]
enum Contents<'a> {
    Bytes,
    Object(&'a Record),
    Elements(&'a Buffer),
}

struct Capture<'a> {
    plan: &'a Plan,
    context: &'a Context,
    blocks: Vec<ImageBlock>,
    numbers: FxHashMap<usize, usize>,
    pending: Vec<(usize, Contents<'a>)>,
}

/// A value that refers to the memory of this process.
struct Unportable;

impl<'a> Capture<'a> {
    /// Fails with the name of the variable that leads to something unportable.
    fn everything(&mut self) -> Result<(), Name> {
        // SAFETY: the context was opened with this size.
        let statics =
            unsafe { slice::from_raw_parts(self.context.statics(), self.plan.statics_size) };
        self.blocks.push(ImageBlock { bytes: statics.to_vec(), ..ImageBlock::default() });
        let arguments = self.plan.arguments.iter().map(|slot| (Name::from("an argument"), slot));
        let variables = self.plan.variables.iter().map(|it| (it.name, &it.value.slot));
        for (name, slot) in arguments.chain(variables) {
            self.slot(slot, STATICS, 0).and_then(|()| self.drain()).map_err(|Unportable| name)?;
        }
        Ok(())
    }

    fn drain(&mut self) -> Result<(), Unportable> {
        while let Some((block, contents)) = self.pending.pop() {
            match contents {
                Contents::Bytes => {}
                // NumPy's global generator lies in its own memory. The entry makes it anew.
                Contents::Object(Record { shape: Shape::Adapted { full_name, .. }, .. })
                    if full_name.starts_with("numpy.random.") =>
                {
                    self.blocks[block].bytes[TAG..].fill(0);
                }
                Contents::Object(record) => {
                    for field in &record.fields {
                        if field.presence.is_none_or(|at| self.read::<1>(block, at as usize) != [0])
                        {
                            self.slot(&field.value.slot, block, 0)?;
                        }
                    }
                }
                Contents::Elements(Buffer { element, stride, .. }) => {
                    for index in 0..self.blocks[block].bytes.len().checked_div(*stride).unwrap_or(0)
                    {
                        self.slot(&element.slot, block, index * stride)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn slot(&mut self, slot: &'a Slot, block: usize, base: usize) -> Result<(), Unportable> {
        let place = |at: &u32| base + *at as usize;
        match slot {
            Slot::Foreign(_) => Err(Unportable),
            Slot::Big(at) | Slot::Str(at) | Slot::Address(at) => {
                self.pointer(block, place(at), |_| Contents::Bytes)
            }
            Slot::Buffer { at, layout } => {
                let buffer = &self.plan.buffers[*layout];
                self.pointer(block, place(at), |_| Contents::Elements(buffer))
            }
            Slot::Object { at, records, .. } => {
                let mut records = records.iter().map(|&record| &self.plan.records[record]);
                self.pointer(block, place(at), |bytes| {
                    let record = records.find(|record| bytes[..TAG] == record.tag.to_ne_bytes());
                    Contents::Object(record.expect("an object has one of its slot's records"))
                })
            }
            Slot::Struct { items, .. } => {
                items.iter().try_for_each(|it| self.slot(it, block, base))
            }
            Slot::Method { function, receiver } => {
                self.slot(function, block, base).and_then(|()| self.slot(receiver, block, base))
            }
            Slot::Tagged { at, members } => {
                let tag = u32::from_ne_bytes(self.read(block, place(at)));
                let member = members.iter().find(|(number, _)| *number == tag);
                member.map_or(Ok(()), |(_, member)| self.slot(member, block, base))
            }
            _ => Ok(()),
        }
    }

    fn pointer(
        &mut self,
        holder: usize,
        at: usize,
        contents_of: impl FnOnce(&[u8]) -> Contents<'a>,
    ) -> Result<(), Unportable> {
        let address = usize::from_ne_bytes(self.read(holder, at));
        if address == 0 {
            return Ok(());
        }
        let block = *self.numbers.entry(address).or_insert(self.blocks.len());
        if block == self.blocks.len() {
            let found = self.context.block_of(address as *const u8);
            let found = found.filter(|found| found.start as usize == address).ok_or(Unportable)?;
            // SAFETY: the heap has a live block there.
            let bytes = unsafe { slice::from_raw_parts(found.start, found.size) }.to_vec();
            let contents = contents_of(&bytes);
            let has_pointers = match contents {
                Contents::Bytes => false,
                Contents::Object(record) => record.has_pointers,
                Contents::Elements(buffer) => buffer.has_pointers,
            };
            self.blocks.push(ImageBlock { bytes, pointers: Vec::new(), has_pointers });
            self.pending.push((block, contents));
        }
        // The same program should give the same file.
        self.blocks[holder].bytes[at..][..size_of::<usize>()].fill(0);
        self.blocks[holder].pointers.push(Pointer { at, block });
        Ok(())
    }

    fn read<const N: usize>(&self, block: usize, at: usize) -> [u8; N] {
        *self.blocks[block].bytes[at..].first_chunk().expect("a slot lies within its block")
    }
}
