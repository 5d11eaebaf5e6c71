//! `getattr` and `setattr` with a name that is only known at run time.
//!
//! The name is compared with each one that the object could plausibly have. Any other raises an
//! error that says so, since attributes that inference has not seen have no storage.

use stellate_program::flow::{CompareOp, Op};
use stellate_program::{Literal, Name};

use crate::body::{Body, Flow, Val};
use crate::types::Atom;

type Rule<'r, 'p, 'w> = &'r mut dyn FnMut(&mut Body<'p, 'w>, &Val, Name) -> Flow;

impl<'p, 'w> Body<'p, 'w> {
    pub(super) fn with_attribute_name(
        &mut self,
        object: &Val,
        name: &Val,
        is_store: bool,
        rule: Rule<'_, 'p, 'w>,
    ) -> Flow {
        if let Some(Literal::Str(name)) = self.literal(name) {
            return rule(self, object, name);
        }
        self.split_pair(object, name, &mut |body, object, name| {
            body.text_of(&name)?;
            let class = body.p.class_of(body.atom(&object));
            if !matches!(body.atom(&object), Atom::Object(_))
                || class.is_some_and(|class| body.p.class(class).in_prelude)
            {
                let name = body.known_text(&name)?;
                return rule(body, &object, name);
            }
            let candidates = body.plausible_names(&object, is_store);
            body.match_name(&object, &name, &candidates, rule)
        })
    }

    /// The object's attributes; for a store, the keywords of calls; for a load, the methods that
    /// this file defines; and the names among this function's string constants.
    fn plausible_names(&mut self, object: &Val, is_store: bool) -> Vec<Name> {
        let definition = self.definition.clone();
        let mut names = self.field_names(object);
        for statement in definition.code.blocks.values().flat_map(|block| &block.statements) {
            if let Op::Literal(Literal::Str(text)) = statement.op {
                names.extend((!text.is_empty() && text.chars().all(is_in_name)).then_some(text));
            }
        }
        if is_store {
            self.p.tables.keyword_readers.push(self.site.instance);
            names.extend(&self.p.tables.keywords);
        } else {
            let after_def = definition.code.file.text.split("def ").skip(1);
            let defined = after_def.filter_map(|text| text.split(|c| !is_in_name(c)).next());
            let atom = self.atom(object);
            names.extend(
                defined
                    .filter(|name| !name.starts_with("__") && self.has_method(atom, name))
                    .map(Name::from),
            );
        }
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|&name| seen.insert(name));
        names
    }

    fn match_name(
        &mut self,
        object: &Val,
        name: &Val,
        candidates: &[Name],
        rule: Rule<'_, 'p, 'w>,
    ) -> Flow {
        let Some((&first, rest)) = candidates.split_first() else {
            let message = "compiled code does not know an attribute of this computed name; \
                           set it before the call, or keep the values in a dict";
            return self.fail("NotImplementedError", message);
        };
        let text = self.known_str(first);
        let is_equal = self.compare(CompareOp::Eq, name, &text)?;
        let is_equal = self.truth(&is_equal)?;
        self.choose(&is_equal, &mut |body, is_equal| match is_equal {
            true => rule(body, object, first),
            false => body.match_name(object, name, rest, rule),
        })
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
