//! Takes one call through the compiler's stages.

use std::panic::{self, AssertUnwindSafe};
use std::time::Instant;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use stellate_diagnostics::{Diagnostic, Position};
use stellate_infer::{Request, Typed};
use stellate_ir::{Effects, Module, Op};
use stellate_program::world::{Value, World};
use stellate_program::{Name, Options};
use stellate_runtime::abi::ENTRY_SYMBOL;

use crate::errors::{from_panic, internal_error, refusal};
use crate::live::access::{Object, package_module};
use crate::plan::Plan;
use crate::program::{Native, Program};
use crate::world::LiveWorld;
use crate::world::literals::{Attempt, History};
use crate::{library, loader};

/// The function, its positional arguments and then its keyword arguments.
pub struct Call<'a, 'py> {
    pub arguments: &'a [Object<'py>],
    pub keywords: &'a [Name],
}

/// The developers' switch: `STELLATE_DEBUG` lists some of `time`, `raw-ir`, `ir` and `llvm`.
fn debugs(topic: &str) -> bool {
    std::env::var("STELLATE_DEBUG").is_ok_and(|topics| topics.split(',').any(|it| it == topic))
}

struct Stopwatch {
    start: Instant,
    laps: Vec<(&'static str, f64)>,
}

impl Stopwatch {
    fn lap(&mut self, stage: &'static str) {
        let seconds = std::mem::replace(&mut self.start, Instant::now()).elapsed().as_secs_f64();
        if debugs("time") {
            eprintln!("stellate: {stage:10} {:8.1} ms", seconds * 1e3);
        }
        self.laps.push((stage, seconds));
    }
}

pub fn compile(
    py: Python<'_>,
    call: &Call<'_, '_>,
    options: Options,
    uses_cache: bool,
    history: &mut History,
) -> PyResult<Program> {
    let stages = AssertUnwindSafe(|| run_stages(py, call, options, uses_cache, history));
    panic::catch_unwind(stages).unwrap_or_else(|payload| Err(from_panic(payload)))
}

fn run_stages(
    py: Python<'_>,
    call: &Call<'_, '_>,
    options: Options,
    uses_cache: bool,
    history: &mut History,
) -> PyResult<Program> {
    let mut stopwatch = Stopwatch { start: Instant::now(), laps: Vec::new() };
    library::open(py)?;
    stopwatch.lap("prelude");
    let (mut world, Typed { mut module, mut boundary, specialisations }) =
        infer(call, options, history)?;
    stopwatch.lap("inference");
    if debugs("raw-ir") {
        eprintln!("{module}");
    }
    let facts = stellate_passes::optimize(&mut module, &stellate_passes::Settings::default());
    boundary.forget_flags(|region| facts.always_set(region));
    stopwatch.lap("passes");
    if debugs("ir") {
        eprintln!("{module}");
    }
    let entry = world.describe_argument(0, &call.arguments[0])?;
    let plan = Plan::new(&mut world, &boundary)?;
    if let Some(name) = plan.unavailable_result() {
        return Err(refusal(py, &[unavailable_result(&mut world, &entry, name)]));
    }
    let classes = boundary.exceptions.iter().map(|known| known.as_ref().map(|it| it.class));
    let exception_names = classes
        .map(|class| class.map(|it| world.name(it).to_string()).unwrap_or_default())
        .collect();
    stopwatch.lap("plan");
    let output = stellate_llvm::emit(&module);
    stopwatch.lap("emission");
    if debugs("llvm") {
        eprintln!("{}", output.text);
    }
    let code = machine_code(py, &output.text, uses_cache)?;
    stopwatch.lap("LLVM");
    let native = load(&code)?;
    stopwatch.lap("loading");
    *history = std::mem::take(&mut world.history);
    history.compilations += 1;
    Ok(Program {
        keywords: call.keywords.to_vec(),
        boundary,
        plan,
        written_arrays: Default::default(),
        is_brief: is_brief(&module),
        module,
        specialisations,
        exception_names,
        output,
        native,
        call_times: Default::default(),
        timings: stopwatch.laps,
    })
}

/// Tries again with more literals after a refusal, since they may prune what was refused.
fn infer<'py>(
    call: &Call<'_, 'py>,
    options: Options,
    history: &History,
) -> PyResult<(LiveWorld<'py>, Typed)> {
    let py = call.arguments[0].py();
    let mut first_refusal = None;
    let mut has_changed = false;
    for attempt in [Attempt::Usual, Attempt::Steady, Attempt::Everything] {
        if attempt == Attempt::Everything && !has_changed {
            break;
        }
        let mut world = LiveWorld::new(py, history.clone(), attempt, options);
        let arguments = call.arguments.iter().enumerate();
        let arguments = arguments.map(|(index, argument)| world.describe_argument(index, argument));
        let request = Request {
            arguments: arguments.collect::<PyResult<_>>()?,
            keywords: call.keywords.to_vec(),
            options,
            keep_literals: attempt != Attempt::Usual,
        };
        match stellate_infer::infer(&mut world, &request) {
            Ok(typed) => return Ok((world, typed)),
            Err(problems) => first_refusal.get_or_insert(problems),
        };
        has_changed = world.history.has_seen_changes();
    }
    Err(refusal(py, &first_refusal.unwrap_or_default()))
}

/// Every long loop and every recursion polls, so code that neither does nor calls out is brief.
fn is_brief(module: &Module) -> bool {
    let blocks = module.functions.values().flat_map(|function| function.blocks.values());
    blocks.flat_map(|block| &block.insts).all(|inst| match inst.op {
        Op::CallExtern(callee, _) => module.externs[callee].effects == Effects::Pure,
        Op::Poll | Op::CheckStack | Op::CallPointer(..) => false,
        _ => true,
    })
}

fn unavailable_result(world: &mut LiveWorld<'_>, entry: &Value, name: Name) -> Diagnostic {
    let headline = format!("the result holds a `{name}`, which cannot leave compiled code");
    let mut problem = Diagnostic::unsupported("unavailable-result", headline)
        .hint("use it up before returning, as in `list(...)`");
    if let Value::Function(function) | Value::Closure { function, .. } = *entry
        && let Ok(info) = world.function(function)
    {
        problem = problem.at(Position { file: info.code.file.clone(), span: info.code.span });
    }
    problem
}

fn machine_code<'py>(
    py: Python<'py>,
    text: &str,
    uses_cache: bool,
) -> PyResult<Bound<'py, PyBytes>> {
    let code = package_module(py, "_cache")?.call_method1("machine_code", (text, uses_cache));
    Ok(code.map_err(|error| blame_llvm(py, error))?.cast_into()?)
}

fn load(code: &Bound<'_, PyBytes>) -> PyResult<Native> {
    let py = code.py();
    let native = match loader::load(code.as_bytes()) {
        Some(image) => Native::Image(image),
        None => {
            let symbols: Vec<_> = stellate_runtime::symbols().collect();
            let library = package_module(py, "_llvm")?.call_method1("load", (code, symbols));
            let library = library.map_err(|error| blame_llvm(py, error))?;
            Native::Library {
                entry: library.getattr("entry")?.extract()?,
                _library: library.unbind(),
            }
        }
    };
    if let (Native::Image(image), Some(_)) = (&native, std::env::var_os("STELLATE_PERF")) {
        package_module(py, "_perf")?.call_method1("announce", (code, ENTRY_SYMBOL, image.entry))?;
    }
    Ok(native)
}

fn blame_llvm(py: Python<'_>, error: PyErr) -> PyErr {
    match error.is_instance_of::<PyRuntimeError>(py) {
        true => internal_error(format!("LLVM failed: {}", error.value(py))),
        false => error,
    }
}
