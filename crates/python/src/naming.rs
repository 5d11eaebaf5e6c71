//! The two ways in which a private name differs from its spelling.

use stellate_program::Name;

#[derive(Clone, Copy)]
pub(crate) struct Naming {
    pub in_prelude: bool,
    /// The innermost class around the code.
    pub class: Option<Name>,
}

impl Naming {
    pub fn user(class: Option<Name>) -> Self {
        Self { in_prelude: false, class }
    }

    pub fn prelude(class: Option<Name>) -> Self {
        Self { in_prelude: true, class }
    }

    /// Inside a user's `class Box`, Python reads `__size` as `_Box__size`.
    pub fn variable(self, spelling: &str) -> Name {
        let is_mangled =
            !self.in_prelude && spelling.starts_with("__") && !spelling.ends_with("__");
        match self.class.map(|class| class.as_str().trim_start_matches('_')) {
            Some(class) if is_mangled && !class.is_empty() => format!("_{class}{spelling}").into(),
            _ => spelling.into(),
        }
    }

    /// In the prelude, `_items` is `%items`, which no user can spell.
    pub fn attribute(self, spelling: &str) -> Name {
        match spelling.strip_prefix('_') {
            Some(rest) if self.in_prelude && !rest.starts_with('_') && !spelling.ends_with('_') => {
                format!("%{rest}").into()
            }
            _ => self.variable(spelling),
        }
    }
}
