//! The containers whose `repr` is under way, so that one which holds itself shows `[...]`.

use std::cell::RefCell;

thread_local! {
    static OPEN: RefCell<Vec<i64>> = const { RefCell::new(Vec::new()) };
}

/// False if the container is open already. Otherwise [`leave`] must follow.
pub fn enter(identity: i64) -> bool {
    OPEN.with_borrow_mut(|open| {
        let is_new = !open.contains(&identity);
        open.extend(is_new.then_some(identity));
        is_new
    })
}

pub fn leave() {
    OPEN.with_borrow_mut(Vec::pop);
}
