//! The shape of the text. What it computes is tested from Python, against CPython.

use stellate_diagnostics::{Origin, Position, SourceFile, Span};
use stellate_ir::{FuncId, Location, Module};
use stellate_llvm::emit;

fn module() -> Module {
    let text = r#"
        extern0 = "pow"(f64, f64) -> (f64) pure
        failure0 = "{} is too large" class 3
        fn0 "main" -> () {
        block0:
            v0: i64 = call fn1(1)
            v1: f64 = call fn2(2.0)
            return ()
        }
        fn1 "checked" -> (i64) {
        block0(v0: i64):
            v1: bool = lt v0, 9
            check v1, failure0(v0)
            check v1, failure0(v0)
            return (v0)
        }
        fn2 "a \"name\"\n" -> (f64) {
        block0(v0: f64):
            v1: f64 = call_extern extern0(v0, 2.0)
            v2: f64 = fadd v1, v0
            return (v2)
        }"#;
    stellate_ir::parse(text).unwrap()
}

#[test]
fn only_a_function_that_can_fail_returns_a_flag() {
    let text = emit(&module()).text;
    assert!(text.contains(r#"define internal fastcc {i64, i1} @"py.checked.1""#), "{text}");
    assert!(text.contains(r#"define internal fastcc double @"py.a \22name\22?.2""#), "{text}");
}

#[test]
fn checks_share_one_cold_block() {
    assert_eq!(emit(&module()).text.matches("call void @stellate_fail").count(), 1);
}

#[test]
fn arithmetic_is_exact_unless_fastmath_is_on() {
    let mut module = module();
    let text = emit(&module).text;
    assert!(text.contains(r#"@"pow"(double, double) nobuiltin"#) && !text.contains("contract"));
    module.functions[FuncId::from_u32(2)].fastmath = true;
    assert!(emit(&module).text.contains("fadd reassoc contract"));
}

#[test]
fn a_site_lists_the_inlined_frames_that_are_not_hidden() {
    let mut module = module();
    let mut loc = None;
    for (function, origin, start) in
        [("outer", Origin::User, 2), ("helper", Origin::Hidden, 0), ("inner", Origin::Installed, 0)]
    {
        let file = SourceFile::new("model.py", "a\nb\n", origin);
        let position = Position { file, span: Span { start, end: start + 1 } };
        let location = Location { position, function: function.into(), inlined_at: loc };
        loc = Some(module.locations.push(location));
    }
    let checked = &mut module.functions[FuncId::from_u32(1)];
    checked.blocks.values_mut().flat_map(|block| &mut block.insts).for_each(|inst| inst.loc = loc);

    let [site] = &emit(&module).sites[..] else { panic!("equal sites are not merged") };
    assert_eq!(site.failure, Some((3, "{} is too large".into())));
    let frames: Vec<_> = site.frames.iter().map(|it| (it.function.as_str(), it.line)).collect();
    assert_eq!(frames, [("inner", 1), ("outer", 2)]);
}
