//! Decides what to inline. Functions are visited from the bottom up, so a callee is judged by its
//! optimised size.

mod sites;
mod splice;

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use stellate_ir::{BinaryOp, CallGraph, FuncId, Function, Module, Op};

use self::sites::{CallSite, call_sites};
use self::splice::inline_sites;
use crate::effects::Summaries;
use crate::{control, edit};

/// The largest callees to inline: anywhere, since the call is no smaller;
const TINY: usize = 10;
/// off the rare paths, or on one if that keeps an object from escaping;
const SMALL: usize = 36;
/// where the call is repeated, if the callee is the library's or has a loop to hide its cost;
const MEDIUM: usize = 70;
/// where the call is repeated.
const LARGE: usize = 200;
/// LLVM's time grows faster than the size of a function. Past this, only small callees go in,
const FULL_CALLER: usize = 900;
/// and those that let an object dissolve, such as the body of a generator.
const OVERFULL_CALLER: usize = 2500;
/// A recursive function is inlined into itself while it stays below this size.
const UNROLLED_RECURSION: usize = 300;

const MOST_UNROLLINGS: usize = 2;

#[derive(Clone, Default)]
struct Profile {
    calls: usize,
    /// It is reached from a loop or from recursion.
    is_repeated: bool,
    /// Present once the function has been optimised.
    body: Option<Body>,
}

#[derive(Clone)]
struct Body {
    size: usize,
    has_loop: bool,
    is_library: bool,
    has_float_arithmetic: bool,
    calls_itself: bool,
}

pub struct Inliner {
    profiles: SecondaryMap<FuncId, Profile>,
}

impl Inliner {
    pub fn new(module: &Module, calls: &CallGraph) -> Self {
        let mut profiles: SecondaryMap<FuncId, Profile> = SecondaryMap::new();
        for id in calls.bottom_up().rev() {
            profiles[id].is_repeated |= calls.is_recursive(id);
            for site in call_sites(&module.functions[id]) {
                let is_repeated = !site.is_cold && (site.depth > 0 || profiles[id].is_repeated);
                profiles[site.callee].calls += 1;
                profiles[site.callee].is_repeated |= is_repeated;
            }
        }
        Self { profiles }
    }

    /// Makes an optimised function available for inlining.
    pub fn finish(&mut self, id: FuncId, function: &Function) {
        use BinaryOp::{FAdd, FDiv, FMul, FSub};
        let is_float = |op: &Op| matches!(op, Op::Binary(FAdd | FSub | FMul | FDiv, ..));
        self.profiles[id].body = Some(Body {
            size: edit::size(function.blocks.values()),
            has_loop: has_loop(function),
            is_library: function.library,
            has_float_arithmetic: function.ops().any(is_float),
            calls_itself: function.ops().any(|op| matches!(op, Op::Call(to, _) if *to == id)),
        });
    }

    /// `function` has been taken out of the module, where it had the number `id`. Returns whether
    /// anything was inlined.
    pub fn inline_calls(
        &mut self,
        id: FuncId,
        function: &mut Function,
        module: &mut Module,
        summaries: &Summaries,
    ) -> bool {
        let mut sites = call_sites(function);
        sites.sort_by_key(|site| (site.is_cold, Reverse(site.depth)));
        let mut size = edit::size(function.blocks.values());
        sites.retain(|site| {
            let Some(body) = &self.profiles[site.callee].body else { return false };
            let same_arithmetic = !body.has_float_arithmetic
                || module.functions[site.callee].fastmath == function.fastmath;
            let chosen = same_arithmetic && body.size <= self.limit(id, size, site, body);
            size += if chosen { body.size } else { 0 };
            chosen
        });
        for site in &sites {
            self.count_copied_calls(site.callee, &module.functions[site.callee]);
        }
        let changed = !sites.is_empty();
        inline_sites(function, sites, module, summaries);
        changed
    }

    fn limit(&self, caller: FuncId, caller_size: usize, site: &CallSite, body: &Body) -> usize {
        let is_repeated = site.depth > 0 || self.profiles[caller].is_repeated;
        let most = if site.frees_object { OVERFULL_CALLER } else { FULL_CALLER };
        let room = most.saturating_sub(caller_size).max(SMALL);
        match () {
            () if body.calls_itself => 0,
            () if site.is_cold && !(site.frees_object && is_repeated) => TINY,
            () if site.is_cold => SMALL,
            // Each check would get a block of its own, and each pointer a `KeepAlive` there.
            () if site.is_caught && body.has_loop && !site.frees_object => TINY,
            () if self.profiles[site.callee].calls == 1 => room,
            () if !is_repeated => SMALL,
            () if site.frees_object => room.min(LARGE),
            () if body.has_loop || body.is_library => room.min(MEDIUM),
            () => room.min(LARGE),
        }
    }

    /// The only call of a function takes its body along; any other makes a copy.
    fn count_copied_calls(&mut self, inlined: FuncId, body: &Function) {
        if self.profiles[inlined].calls > 1 {
            for op in body.ops() {
                if let Op::Call(callee, _) = op {
                    self.profiles[*callee].calls += 1;
                }
            }
        }
    }
}

/// Inlines a small function into itself, which saves most of its calls.
pub fn unroll_recursion(id: FuncId, module: &mut Module, summaries: &Summaries) {
    for _ in 0..MOST_UNROLLINGS {
        let mut function = module.functions[id].clone();
        let mut sites = call_sites(&function);
        sites.retain(|site| site.callee == id);
        let size = edit::size(function.blocks.values()) * (sites.len() + 1);
        if size > UNROLLED_RECURSION || has_loop(&function) {
            return;
        }
        inline_sites(&mut function, sites, module, summaries);
        control::renumber(&mut function);
        module.functions[id] = function;
    }
}

/// Its blocks must be in reverse postorder.
fn has_loop(function: &Function) -> bool {
    function
        .blocks
        .iter()
        .any(|(block, data)| data.terminator.targets().any(|to| to.block <= block))
}
