//! Untyped code as text, for tests and for people who work on the compiler.

use std::fmt::{self, Display, Formatter};

use stellate_program::Literal;
use stellate_program::flow::{Arg, Code, Exit, Op, ParamKind, Var, Width};

/// Displays a function, and then the closures that it makes.
pub struct CodeText<'a>(pub &'a Code);

impl Display for CodeText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let code = self.0;
        let params = code.params.iter().map(|param| match param.kind {
            ParamKind::Rest => format!("*{}", self.var(param.var)),
            ParamKind::Keywords => format!("**{}", self.var(param.var)),
            _ => self.var(param.var),
        });
        writeln!(f, "def {}({}):", code.qualified_name, list(params))?;
        for (block, data) in &code.blocks {
            match data.handler {
                Some(handler) => writeln!(f, "{block} except {handler}:")?,
                None => writeln!(f, "{block}:")?,
            }
            for statement in &data.statements {
                match statement.target {
                    Some(target) => {
                        writeln!(f, "    {} = {}", self.var(target), self.op(&statement.op))?
                    }
                    None => writeln!(f, "    {}", self.op(&statement.op))?,
                }
            }
            writeln!(f, "    {}", self.exit(&data.exit))?;
        }
        for statement in code.blocks.values().flat_map(|data| &data.statements) {
            if let Op::Closure { code, .. } = &statement.op {
                write!(f, "\n{}", CodeText(code))?;
            }
        }
        Ok(())
    }
}

impl CodeText<'_> {
    fn var(&self, var: Var) -> String {
        format!("{}${}", self.0.vars[var].unwrap_or_default(), var.as_u32())
    }

    fn op(&self, op: &Op) -> String {
        let mut operands = Vec::new();
        op.for_each_use(|var| operands.push(self.var(var)));
        let head = match op {
            Op::Literal(Literal::Bool(value)) => return value.to_string(),
            Op::Literal(Literal::Int(value)) => return value.to_string(),
            Op::Literal(Literal::Float(bits)) => return format!("{:?}", f64::from_bits(*bits)),
            Op::Literal(Literal::Str(text)) => return format!("{:?}", text.as_str()),
            Op::Copy(var) => return self.var(*var),
            Op::Library(name) => return name.to_string(),
            Op::Call { callee, args } => {
                return format!(
                    "{}({})",
                    self.var(*callee),
                    list(args.iter().map(|&arg| self.arg(arg)))
                );
            }
            Op::Closure { code, captures } => {
                let fields =
                    captures.iter().map(|&(name, var)| format!("{name}={}", self.var(var)));
                return format!("closure {} [{}]", code.name, list(fields));
            }
            Op::Binary { op, in_place, width, .. } => {
                let place = if *in_place { " in place" } else { "" };
                let width = if *width == Width::Exact { " exact" } else { "" };
                format!("{op:?}{place}{width}").to_lowercase()
            }
            Op::Unary(op, _) => format!("{op:?}").to_lowercase(),
            Op::Compare(op, ..) => format!("{op:?}").to_lowercase(),
            Op::Unpack { count, star: None, .. } => format!("unpack {count}"),
            Op::Unpack { count, star: Some(star), .. } => format!("unpack {count} star {star}"),
            Op::Global(name) => format!("global {name}"),
            Op::SetGlobal(name, _) => format!("set_global {name}"),
            Op::Import(name) => format!("import {name}"),
            Op::Capture(name) => format!("capture {name}"),
            Op::SetCapture(name, _) => format!("set_capture {name}"),
            Op::Attr(_, name) => format!("attr {name}"),
            Op::SetAttr(_, name, _) => format!("set_attr {name}"),
            Op::DelAttr(_, name) => format!("del_attr {name}"),
            Op::Refuse(refusal) => format!("refuse {:?}", refusal.headline),
            Op::None => "none".into(),
            Op::Unbound => "unbound".into(),
            Op::Bound { .. } => "bound".into(),
            Op::EnclosingClass => "enclosing_class".into(),
            Op::Item(..) => "item".into(),
            Op::SetItem(..) => "set_item".into(),
            Op::DelItem(..) => "del_item".into(),
            Op::Tuple(_) => "tuple".into(),
            Op::List(_) => "list".into(),
            Op::Is(..) => "is".into(),
            Op::Contains { .. } => "contains".into(),
            Op::Not(_) => "not".into(),
            Op::Poll => "poll".into(),
            Op::Caught => "caught".into(),
            Op::Matches { .. } => "matches".into(),
            Op::Exception { .. } => "exception".into(),
        };
        if operands.is_empty() { head } else { format!("{head} {}", operands.join(", ")) }
    }

    fn arg(&self, arg: Arg) -> String {
        let var = self.var(arg.var());
        match arg {
            Arg::Positional(_) => var,
            Arg::Spread(_) => format!("*{var}"),
            Arg::Keyword(name, _) => format!("{name}={var}"),
            Arg::Keywords(_) => format!("**{var}"),
        }
    }

    fn exit(&self, exit: &Exit) -> String {
        match *exit {
            Exit::Jump(target) => format!("jump {target}"),
            Exit::Branch { test, then, otherwise } => {
                format!("branch {}, {then}, {otherwise}", self.var(test))
            }
            Exit::Return(var) => format!("return {}", self.var(var)),
            Exit::Raise(var) => format!("raise {}", self.var(var)),
            Exit::Reraise(var) => format!("reraise {}", self.var(var)),
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
