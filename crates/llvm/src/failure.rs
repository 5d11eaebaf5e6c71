//! Raising, passing on and catching exceptions.

use std::mem::offset_of;

use stellate_ir::{FailureId, Loc, Operand, Type};
use stellate_runtime::abi::{self, Shared};

use crate::builder::{Label, Odds};
use crate::calls::Service;
use crate::function::FunctionWriter;
use crate::module::AliasClass;
use crate::syntax::Val;

/// The cold blocks through which failures leave a function, or reach a handler.
#[derive(Default)]
pub struct Exits {
    /// Returns the failed flag.
    unwind: Option<Label>,
    /// Records a site and unwinds, by the count of numbers that it takes after the site.
    report: [Option<Label>; 4],
    /// Records a site for one `Catch`, and goes on to its handler.
    handled: Vec<Handled>,
}

struct Handled {
    label: Label,
    numbers: Vec<Val>,
    handler: (Label, Vec<Val>),
}

impl FunctionWriter<'_, '_> {
    pub fn check(&mut self, holds: Val, failure: FailureId, numbers: &[Operand], loc: Option<Loc>) {
        let site = self.shared.site(Some(failure), loc);
        let (exit, args) = self.exit(site, self.vals(numbers));
        let next = self.b.block(&[]);
        self.b.branch(holds, (next, &[]), (exit, &args), Odds::Certain);
        self.b.enter(next);
    }

    /// Passes on the exception that is pending if `failed` is true.
    pub fn fail_if(&mut self, failed: Val, loc: Option<Loc>) {
        let site = self.shared.site(None, loc);
        let (exit, args) = self.exit(site, Vec::new());
        let next = self.b.block(&[]);
        self.b.branch(failed, (exit, &args), (next, &[]), Odds::Never);
        self.b.enter(next);
    }

    pub fn fail_if_pending(&mut self, loc: Option<Loc>) {
        let field = self.context_field(offset_of!(Shared, pending));
        let pending = self.load(Type::Ptr, field, AliasClass::Context);
        let failed = self.b.compare("icmp ne", pending, Val::NULL);
        self.fail_if(failed, loc);
    }

    pub fn throw(&mut self, class: u32, object: Val, loc: Option<Loc>) {
        self.service(Service::Throw, &[Val::word(class.into()), object]);
        self.fail_if(Val::bool(true), loc);
    }

    pub fn rethrow(&mut self, raised: Val) {
        let field = self.context_field(offset_of!(Shared, pending));
        self.store(raised, field, AliasClass::Context);
        self.fail_if(Val::bool(true), None);
    }

    pub fn caught(&mut self) -> Val {
        let field = self.context_field(offset_of!(Shared, pending));
        let raised = self.load(Type::Ptr, field, AliasClass::Context);
        self.store(Val::NULL, field, AliasClass::Context);
        raised
    }

    pub fn poll(&mut self, loc: Option<Loc>) {
        let limit = self.stack_limit();
        let interrupted = self.b.compare("icmp eq", limit, Val::word(abi::INTERRUPTED as i64));
        self.poll_if(interrupted, loc);
    }

    pub fn check_stack(&mut self, loc: Option<Loc>) {
        let top = self.b.intrinsic("stacksave.p0", &[Type::Ptr], &[])[0];
        let top = self.b.cast("ptrtoint", top, Type::I64);
        let limit = self.stack_limit();
        let exceeded = self.b.compare("icmp ult", top, limit);
        self.poll_if(exceeded, loc);
    }

    /// The load is volatile and not atomic, since LLVM moves no access across an atomic one.
    fn stack_limit(&mut self) -> Val {
        let field = self.context_field(offset_of!(Shared, stack_limit));
        let tag = self.shared.access_tag(AliasClass::Context);
        self.b.value(Type::I64, format_args!("load volatile i64, {field}, !tbaa !{tag}"))
    }

    fn poll_if(&mut self, needed: Val, loc: Option<Loc>) {
        let (slow, next) = (self.b.block(&[]), self.b.block(&[]));
        self.b.branch(needed, (slow, &[]), (next, &[]), Odds::Never);
        self.b.enter(slow);
        let raised = self.service(Service::Poll, &[])[0];
        let failed = self.b.compare("icmp ne", raised, Val::word(0));
        let site = self.shared.site(None, loc);
        let (exit, args) = self.exit(site, Vec::new());
        self.b.branch(failed, (exit, &args), (next, &[]), Odds::Unknown);
        self.b.enter(next);
    }

    /// The edge that a failure takes from the current block.
    fn exit(&mut self, site: Option<usize>, mut numbers: Vec<Val>) -> (Label, Vec<Val>) {
        let handler = self.handler.map(|handler| self.edge(handler));
        let Some(site) = site else {
            return handler.unwrap_or_else(|| (self.unwind(), Vec::new()));
        };
        numbers.insert(0, Val::word(site as i64));
        if let Some(handler) = handler {
            let label = self.b.block(&[]);
            self.exits.handled.push(Handled { label, numbers, handler });
            return (label, Vec::new());
        }
        let report = &mut self.exits.report[numbers.len() - 1];
        (*report.get_or_insert_with(|| self.b.block(&vec![Type::I64; numbers.len()])), numbers)
    }

    fn unwind(&mut self) -> Label {
        *self.exits.unwind.get_or_insert_with(|| self.b.block(&[]))
    }

    pub fn write_exits(&mut self) {
        for Handled { label, numbers, handler: (handler, args) } in
            std::mem::take(&mut self.exits.handled)
        {
            self.b.enter(label);
            self.report(numbers);
            self.b.jump((handler, &args));
        }
        for label in self.exits.report.into_iter().flatten() {
            let numbers = self.b.enter(label);
            self.report(numbers);
            let unwind = self.unwind();
            self.b.jump((unwind, &[]));
        }
        if let Some(label) = self.exits.unwind {
            self.b.enter(label);
            self.write_return(
                self.function.results.iter().map(|&ty| Val::zero(ty)).collect(),
                true,
            );
        }
    }

    fn report(&mut self, mut site_and_numbers: Vec<Val>) {
        site_and_numbers.resize(4, Val::word(0));
        self.service(Service::Fail, &site_and_numbers);
    }
}
