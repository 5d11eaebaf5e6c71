//! The entry of a compiled program: a function that calls its first argument with the others.

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use stellate_diagnostics::{Origin, SourceFile, Span};
use stellate_program::Name;
use stellate_program::flow::{Arg, BlockData, Code, Exit, Op, Param, ParamKind, Statement};
use stellate_program::world::Value;

use crate::Request;
use crate::instances::{Definition, InstanceId, Key};
use crate::order::Order;
use crate::program::Program;

impl Program<'_> {
    pub fn entry(&mut self, request: &Request) -> InstanceId {
        let names = self.argument_names(request);
        for (value, name) in request.arguments.iter().zip(names) {
            let cell = self.seeded_cell(name, value);
            self.arguments.push(cell);
        }
        self.result = Some(self.new_cell("result".into()));

        let code = Arc::new(entry_code(request));
        let order = Order::of(&code);
        let routine = self.new_routine(Definition {
            code,
            order,
            module: None,
            enclosing_class: None,
            options: None,
        });
        let key = Key {
            routine,
            arguments: self.types.list(&[]),
            options: request.options,
            context: None,
        };
        let definition = self.nested_definition(routine).expect("it has just been defined");
        self.instance_for(key, &definition, None).expect("the entry has no caller")
    }

    /// What the user calls each argument, for diagnostics.
    fn argument_names(&mut self, request: &Request) -> Vec<Name> {
        let mut names = vec![Name::from("the function")];
        if let Some(&(Value::Function(function) | Value::Closure { function, .. })) =
            request.arguments.first()
        {
            let routine = self.host_routine(function);
            names.extend(
                self.definition(routine)
                    .iter()
                    .flat_map(|definition| &definition.code.params)
                    .map(|param| param.name),
            );
        }
        names.resize(request.arguments.len() - request.keywords.len(), "an argument".into());
        names.extend(&request.keywords);
        names
    }

    /// Lets the interpreter change all that the arguments and the globals lead to.
    pub fn expose_everything(&mut self) {
        if std::mem::replace(&mut self.everything_exposed, true) {
            return;
        }
        for cell in self.arguments.clone() {
            self.expose(self.cell_type(cell));
        }
        for (_, _, cell) in self.variables.clone() {
            self.expose_cell(cell);
        }
    }
}

fn entry_code(request: &Request) -> Code {
    let mut vars = PrimaryMap::new();
    let param =
        |_| Param { name: Name::default(), var: vars.push(None), kind: ParamKind::PositionalOnly };
    let params: Vec<Param> = request.arguments.iter().map(param).collect();
    let (positional, by_keyword) = params[1..].split_at(params.len() - 1 - request.keywords.len());
    let keywords =
        request.keywords.iter().zip(by_keyword).map(|(&name, param)| Arg::Keyword(name, param.var));
    let args = positional.iter().map(|param| Arg::Positional(param.var)).chain(keywords).collect();
    let result = vars.push(None);
    let call = Statement {
        target: Some(result),
        op: Op::Call { callee: params[0].var, args },
        span: Span::default(),
    };
    let block = BlockData {
        statements: vec![call],
        exit: Exit::Return(result),
        exit_span: Span::default(),
        handler: None,
    };
    Code {
        name: "entry".into(),
        qualified_name: "entry".into(),
        file: SourceFile::new("<entry>", "", Origin::Hidden),
        span: Span::default(),
        params,
        vars,
        blocks: PrimaryMap::from_iter([block]),
        machine_ints: false,
        takes_deferred: false,
    }
}
