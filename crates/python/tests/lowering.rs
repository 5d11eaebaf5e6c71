//! The shape of lowered code. Its behaviour is tested against CPython, in `tests/cases`.

use insta::assert_snapshot;
use stellate_diagnostics::{Origin, SourceFile};
use stellate_python::{CodeText, Host, Locator, ParsedFile};

const HOST: Host = Host { version: (3, 11), asserts: true };

fn locator(name: &str, first_line: u32) -> Locator {
    Locator { name: name.into(), first_line, free_variables: Vec::new(), positions: Vec::new() }
}

fn lower_with(source: &str, locator: &Locator, host: Host) -> String {
    let file = ParsedFile::parse(SourceFile::new("model.py", source, Origin::User)).unwrap();
    file.lower(locator, host)
        .map_or_else(|error| error.headline, |code| CodeText(&code).to_string())
}

/// Lowers the function `f` on the first line.
fn lower(source: &str) -> String {
    lower_with(source, &locator("f", 1), HOST)
}

#[test]
fn only_doubtful_variables_are_checked() {
    assert_snapshot!(lower("def f(xs):\n  n = 0\n  for x in xs:\n    n += x\n  return n, x"));
}

#[test]
fn finally_is_repeated_on_each_way_out() {
    assert_snapshot!(lower("def f(x):\n  try:\n    if x: return x\n  finally:\n    x = 0"));
}

#[test]
fn a_generator_saves_what_is_live_at_each_yield() {
    assert_snapshot!(lower("def f(a, b):\n  yield a\n  yield b"));
}

#[test]
fn a_simple_generator_expression_saves_nothing() {
    assert!(!lower("def f(xs, k):\n  return (x * k for x in xs if x)").contains("set_capture"));
}

#[test]
fn only_a_variable_that_changes_after_its_capture_gets_a_cell() {
    let has_cell = |body: &str| lower(&format!("def f(x):\n{body}")).contains("CellType");
    assert!(!has_cell("  x += 1\n  return lambda: x"));
    assert!(has_cell("  g = lambda: x\n  x += 1"));
    assert!(has_cell("  while x:\n    x -= 1\n    g = lambda: x"));
    assert!(has_cell("  def g():\n    nonlocal x\n    x = 1"));
    assert!(has_cell("  return [lambda: y for y in x]"));
    assert!(has_cell("  return any((x := y) for y in ())"));
}

#[test]
fn operations_are_exact_only_where_a_large_value_is_reduced() {
    let exact =
        |expr: &str| lower(&format!("def f(a, b, m): return {expr}")).matches("exact").count();
    assert_eq!(exact("(a + 1) % m"), 0);
    assert_eq!(exact("(a + b) >> 1"), 0);
    assert_eq!(exact("a * b"), 0);
    assert_eq!(exact("(a * b + 1) % m"), 2);
    assert_eq!(exact("(a + b) % 2**64"), 1);
    assert_eq!(exact("m & (a ^ a << b + 1)"), 2);
    assert_eq!(exact("len(a * b) & m"), 0);
}

#[test]
fn keywords_become_a_dictionary_only_if_they_are_inspected() {
    assert!(!lower("def f(**k): return lambda: g(**k)").contains("builtins.dict"));
    assert!(lower("def f(**k): return lambda: k['x']").contains("builtins.dict"));
}

#[test]
fn private_names_are_mangled_inside_classes() {
    let source = "class _Box:\n  @cached\n  def size(self): return self.__size + __limit__";
    let text = lower_with(source, &locator("size", 2), HOST);
    assert!(text.starts_with("def _Box.size"), "{text}");
    assert!(text.contains("attr _Box__size") && text.contains("global __limit__"), "{text}");
}

#[test]
fn asserts_follow_the_host() {
    let source = "def f(x): assert x";
    assert!(lower(source).contains("raise"));
    assert!(
        !lower_with(source, &locator("f", 1), Host { asserts: false, ..HOST }).contains("raise")
    );
}

#[test]
fn lambdas_on_one_line_are_told_apart_by_position() {
    let source = "pair = lambda: lambda: 11, lambda: 22";
    let at = |start, end| {
        let positions = vec![(1, 1, 0, 0), (1, 1, start, end)];
        lower_with(source, &Locator { positions, ..locator("<lambda>", 1) }, HOST)
    };
    assert!(at(15, 25).contains("closure"));
    assert!(at(23, 25).starts_with("def <lambda>.<locals>.<lambda>"));
    assert!(at(35, 37).contains("= 22"));
    assert_eq!(at(0, 0), "cannot tell apart the lambdas on line 1 of model.py");
}

#[test]
fn unsupported_syntax_is_refused_in_place() {
    let text = lower("def f(flag):\n  if flag:\n    class C: pass\n  return 1");
    assert!(text.contains("refuse \"cannot compile a class definition inside a function\""));
    assert!(text.contains("return"));
}

#[test]
fn deep_expressions_do_not_overflow_the_stack() {
    let text = lower(&format!("def f(x): return x{}", " + x".repeat(3000)));
    assert_eq!(text.matches("add").count(), 3000);
}
