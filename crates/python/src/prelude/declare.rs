//! Records what the top level of a prelude file, or the body of one of its classes, binds.

use ruff_python_ast::{self as ast, Expr, Stmt, Suite};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;
use stellate_program::Name;

use super::{ClassData, ClassId, FileId, Function, FunctionData, Item, Prelude};
use crate::lower::Flags;
use crate::naming::Naming;
use crate::scope::{imported_name, last_name};

#[derive(Default)]
pub(super) struct Namespace(FxHashMap<Name, Binding>);

#[derive(Clone)]
pub(super) enum Binding {
    Item(Item),
    /// Evaluated on demand, since it may name something in another file.
    Constant(Expr),
    /// `from module import name`; leading dots make the module a prelude file.
    Import {
        module: Name,
        name: Name,
        at: TextRange,
    },
    UnknownDecorator(TextRange),
}

impl Namespace {
    pub fn get(&self, name: Name) -> Option<Binding> {
        self.0.get(&name).cloned()
    }

    pub fn names(&self) -> Vec<Name> {
        let mut names: Vec<_> = self.0.keys().copied().collect();
        names.sort_unstable();
        names
    }
}

#[derive(Clone, Copy)]
struct Owner {
    file: FileId,
    class: Option<ClassId>,
    flags: Flags,
}

impl Owner {
    fn key(self, spelling: &str) -> Name {
        if self.class.is_some() {
            Naming::prelude(None).attribute(spelling)
        } else {
            spelling.into()
        }
    }
}

impl Prelude {
    pub(super) fn declare_file(&mut self, file: FileId, body: Suite) -> Namespace {
        self.declare_body(Owner { file, class: None, flags: Flags::default() }, body)
    }

    fn declare_body(&mut self, owner: Owner, body: Suite) -> Namespace {
        let mut namespace = Namespace::default();
        for stmt in body {
            for (name, binding) in self.bindings(owner, stmt, &namespace) {
                namespace.0.insert(name, binding);
            }
        }
        namespace
    }

    fn bindings(&mut self, owner: Owner, stmt: Stmt, so_far: &Namespace) -> Vec<(Name, Binding)> {
        let assign = |targets: &[Expr], value: &Expr| {
            let alias = value.as_name_expr().and_then(|name| so_far.get(owner.key(&name.id)));
            let binding = alias.unwrap_or_else(|| Binding::Constant(value.clone()));
            let names = targets.iter().filter_map(Expr::as_name_expr);
            names.map(|name| (owner.key(&name.id), binding.clone())).collect()
        };
        match stmt {
            Stmt::FunctionDef(def) => {
                let name = owner.key(&def.name);
                vec![(name, self.declare_function(owner, def, so_far.get(name)))]
            }
            Stmt::ClassDef(def) => {
                vec![(owner.key(&def.name), self.declare_class(owner.file, def))]
            }
            Stmt::Assign(stmt) => assign(&stmt.targets, &stmt.value),
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                assign(&[*target], &value)
            }
            Stmt::Import(import) => import.names.iter().map(import_module).collect(),
            Stmt::ImportFrom(import) => {
                let path = ".".repeat(import.level as usize)
                    + import.module.as_deref().unwrap_or_default();
                let module = Name::from(&path);
                let binding = |alias: &ast::Alias| {
                    let (name, at) = (alias.name.as_str().into(), alias.range());
                    (imported_name(alias).into(), Binding::Import { module, name, at })
                };
                import.names.iter().map(binding).collect()
            }
            // Docstrings, and declarations for the type checker.
            _ => Vec::new(),
        }
    }

    fn declare_function(
        &mut self,
        owner: Owner,
        def: ast::StmtFunctionDef,
        earlier: Option<Binding>,
    ) -> Binding {
        let id = self.functions.next_key();
        let (mut item, mut flags) = (Item::Function(id), owner.flags);
        for decorator in &def.decorator_list {
            match (last_name(&decorator.expression), &earlier) {
                (Some(name), _) if flags.apply(name) => {}
                (Some("staticmethod"), _) => item = Item::StaticMethod(id),
                (Some("classmethod"), _) => item = Item::ClassMethod(id),
                (Some("property"), _) => item = Item::Property { getter: id, setter: None },
                (Some("setter"), &Some(Binding::Item(Item::Property { getter, .. }))) => {
                    item = Item::Property { getter, setter: Some(id) };
                }
                _ => return Binding::UnknownDecorator(decorator.range()),
            }
        }
        let name = Name::from(def.name.as_str());
        let qualified_name =
            owner.class.map_or(name, |class| format!("{}.{name}", self.classes[class].name).into());
        let about = Function { name, qualified_name, file: owner.file, class: owner.class };
        self.functions.push(FunctionData { about, syntax: def, flags, code: None });
        Binding::Item(item)
    }

    fn declare_class(&mut self, file: FileId, def: ast::StmtClassDef) -> Binding {
        let (mut value_class, mut flags) = (false, Flags::default());
        for decorator in &def.decorator_list {
            match last_name(&decorator.expression) {
                Some("value_class") => value_class = true,
                Some(name) if flags.apply(name) => {}
                _ => return Binding::UnknownDecorator(decorator.range()),
            }
        }
        // Type arguments, and `Generic` itself, are for the type checker.
        let bases =
            def.bases().iter().map(|base| base.as_subscript_expr().map_or(base, |s| &s.value));
        let bases = bases.filter(|base| last_name(base) != Some("Generic")).cloned().collect();
        let name = def.name.as_str().into();
        let class = self.classes.push(ClassData {
            name,
            file,
            bases,
            value_class,
            members: Namespace::default(),
        });
        self.classes[class].members =
            self.declare_body(Owner { file, class: Some(class), flags }, def.body);
        Binding::Item(Item::Class(class))
    }
}

fn import_module(alias: &ast::Alias) -> (Name, Binding) {
    let name = imported_name(alias).into();
    let module = if alias.asname.is_some() { alias.name.as_str().into() } else { name };
    (name, Binding::Item(Item::Real { module, attributes: Vec::new() }))
}
