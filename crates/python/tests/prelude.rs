//! The prelude's index, on small examples and on the real prelude.

use std::fs;
use std::path::Path;

use stellate_program::flow::{Code, Op};
use stellate_program::{Literal, Name};
use stellate_python::{CodeText, FileId, FunctionId, Host, Item, Prelude};

const HOST: Host = Host { version: (3, 12), asserts: true };

fn prelude(files: &[(&str, &str)]) -> Prelude {
    Prelude::new(files.iter().map(|&(path, text)| (path.into(), text.into())), HOST)
}

fn find(prelude: &mut Prelude, name: &str) -> Option<Item> {
    prelude.library(name.into()).unwrap()
}

#[test]
fn only_public_definitions_are_stand_ins() {
    let text = "\"\"\"Roots.\n\nNote: none.\n\"\"\"\nfrom typing import Any\nMIRRORS = \"math\"\n\
                def sqrt(x): ...\ndef _check(x): ...\ntau = turn = 6.28\n";
    let prelude = prelude(&[("roots", text)]);
    assert_eq!(prelude.mirrored_modules(), ["math"]);
    assert_eq!(prelude.mirrored_names("math".into()), ["sqrt", "tau", "turn"]);
}

#[test]
fn names_are_followed_across_files_and_packages() {
    let mut prelude = prelude(&[
        ("limits", "LEAST = -3\n"),
        ("arrays", "from .sizes import PAIR\nALIAS = PAIR\n"),
        ("arrays.sizes", "from .. import limits\nPAIR = (-limits.LEAST, KeyError)\n"),
        ("broken", "def ("),
    ]);
    let key_error = Item::Real { module: "builtins".into(), attributes: vec!["KeyError".into()] };
    let pair = Item::Tuple(vec![Item::Literal(Literal::Int(3)), key_error]);
    assert_eq!(find(&mut prelude, "arrays.ALIAS"), Some(pair));
}

#[test]
fn a_circular_definition_is_an_error() {
    let error = prelude(&[("loop", "A = B\nB = A\n")]).library("loop.A".into()).unwrap_err();
    assert_eq!(error.headline, "the prelude has a circular definition");
}

#[test]
fn private_members_are_renamed() {
    let text =
        "class Box:\n    def _size(self):\n        return has_field(self._inner, \"_size\")\n";
    let mut prelude = prelude(&[("boxes", text)]);
    let Some(Item::Class(class)) = find(&mut prelude, "boxes.Box") else { panic!("no class") };
    let Ok(Some(Item::Function(size))) = prelude.member(class, "%size".into()) else {
        panic!("no method")
    };
    let text = CodeText(&prelude.code(size)).to_string();
    assert!(text.contains("attr %inner") && text.contains("\"%size\""), "{text}");
}

/// Much of the prelude is compiled only for rare programs, so this looks at all of it.
#[test]
fn the_real_prelude_resolves_and_lowers() {
    let mut files = Vec::new();
    read_package(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../python/stellate/prelude"),
        "",
        &mut files,
    );
    let mut audit = Audit { prelude: Prelude::new(files.clone(), HOST), faults: Vec::new() };
    for (path, text) in files.iter().filter(|(path, _)| path != "intrinsics") {
        let lines = text
            .lines()
            .filter_map(|line| line.strip_prefix("def ").or(line.strip_prefix("class ")));
        for name in lines.filter_map(|rest| rest.split(['(', ':']).next()) {
            let found = audit.prelude.library(format!("{path}.{name}").into());
            audit.item(found);
        }
    }
    audit.faults.sort();
    audit.faults.dedup();
    assert!(audit.faults.is_empty(), "{}", audit.faults.join("\n"));
}

fn read_package(folder: &Path, package: &str, files: &mut Vec<(String, String)>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let dotted = match (package, path.file_stem().unwrap().to_str().unwrap()) {
            (_, "__init__") => package.to_owned(),
            ("", stem) => stem.to_owned(),
            (_, stem) => format!("{package}.{stem}"),
        };
        if path.is_dir() {
            read_package(&path, &dotted, files);
        } else if path.extension().is_some_and(|extension| extension == "py") {
            files.push((dotted, fs::read_to_string(path).unwrap()));
        }
    }
}

struct Audit {
    prelude: Prelude,
    faults: Vec<String>,
}

impl Audit {
    fn note<T>(&mut self, result: Result<T, impl ToString>) -> Option<T> {
        result.map_err(|fault| self.faults.push(fault.to_string())).ok()
    }

    fn item(&mut self, found: Result<Option<Item>, impl ToString>) {
        match self.note(found).flatten() {
            Some(Item::Function(id) | Item::StaticMethod(id) | Item::ClassMethod(id)) => {
                self.function(id)
            }
            Some(Item::Property { getter, setter }) => {
                [getter].into_iter().chain(setter).for_each(|id| self.function(id));
            }
            Some(Item::Class(id)) => {
                let class = self.prelude.class(id);
                for name in self.note(class).map(|class| class.member_names).unwrap_or_default() {
                    let member = self.prelude.member(id, name);
                    if !matches!(member, Ok(Some(Item::Class(_)))) {
                        self.item(member);
                    }
                }
            }
            _ => {}
        }
    }

    fn function(&mut self, id: FunctionId) {
        let code = self.prelude.code(id);
        for param in &code.params {
            let default = self.prelude.default(id, param.name);
            self.note(default);
        }
        self.code(self.prelude.function(id).file, &code);
    }

    fn code(&mut self, file: FileId, code: &Code) {
        for statement in code.blocks.values().flat_map(|block| &block.statements) {
            match &statement.op {
                Op::Refuse(refusal) => self.faults.push(refusal.to_string()),
                Op::Closure { code, .. } => self.code(file, code),
                &Op::Global(name) => {
                    let global = self.prelude.global(file, name);
                    self.note(global);
                }
                &Op::Library(name) => self.library(name),
                _ => {}
            }
        }
    }

    fn library(&mut self, name: Name) {
        if !name.starts_with("builtins.") && matches!(self.prelude.library(name), Ok(None)) {
            self.faults.push(format!("the front end calls `{name}`, which does not exist"));
        }
    }
}
