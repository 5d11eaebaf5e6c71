//! Which live values are compiled in.
//!
//! A value that is compiled in prunes branches and folds arithmetic, and costs a compilation each
//! time that it changes. So each place gets one chance: once it has been seen to change, it is a
//! variable, unless the program can only be compiled with it known.

use rustc_hash::FxHashMap;
use stellate_program::world::Value;
use stellate_program::{Literal, Name};

/// Other changes may hide that of a size, so sizes stay unknown after this many compilations.
const COMPILATIONS_WITH_SIZES: u32 = 4;

/// The tries at compiling one call, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    /// Flags, and the numbers and strings that namespaces hold.
    Usual,
    /// Every scalar that has not been seen to change.
    Steady,
    Everything,
}

/// The scalars within one value that are compiled in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Literals {
    None,
    Bools,
    All,
}

/// A name within a namespace or within the instances of a class, by their address.
pub type Site = (usize, Name);

/// What the compilations of one function have seen.
#[derive(Clone, Default)]
pub struct History {
    /// The literals that a place has always held, or nothing once they have changed.
    places: FxHashMap<Site, Option<Vec<Literal>>>,
    pub compilations: u32,
    /// A list's length or an array's shape has not been the one that was compiled in.
    pub sizes_vary: bool,
}

impl History {
    pub fn has_seen_changes(&self) -> bool {
        self.places.values().any(Option::is_none)
    }

    pub fn allows_known_sizes(&self) -> bool {
        !self.sizes_vary && self.compilations < COMPILATIONS_WITH_SIZES
    }

    /// Notes the literals in a value, and says whether its place has ever held others.
    pub fn has_changed(&mut self, site: Site, value: &Value) -> bool {
        let mut literals = Vec::new();
        collect(value, &mut literals);
        if literals.is_empty() {
            return false;
        }
        let seen = self.places.entry(site).or_insert_with(|| Some(literals.clone()));
        seen.take_if(|seen| *seen != literals);
        seen.is_none()
    }
}

fn collect(value: &Value, literals: &mut Vec<Literal>) {
    match value {
        Value::Literal(literal) => literals.push(*literal),
        Value::Struct { items, .. } | Value::Buffer(items) => {
            items.iter().for_each(|item| collect(item, literals));
        }
        _ => {}
    }
}
