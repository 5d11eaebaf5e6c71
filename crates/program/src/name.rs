//! Interned strings. The table starts empty: setting up a large one would cost a first call that
//! finds its code in the disk cache a sixth of its time.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};
use std::{fmt, ptr};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// An identifier or a string constant, which lives as long as the process.
///
/// Its hash and its order follow from its text alone, so the compiler's output is the same in every
/// process, as the disk cache needs.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

struct Entry {
    hash: u64,
    text: &'static str,
}

impl Name {
    pub fn from(text: &str) -> Self {
        static NAMES: Mutex<FxHashMap<&str, Name>> =
            Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&name) = names.get(text) {
            return name;
        }
        let text = &*String::leak(text.to_owned());
        let name = Self(Box::leak(Box::new(Entry { hash: FxBuildHasher.hash_one(text), text })));
        names.insert(text, name);
        name
    }

    #[inline]
    pub fn as_str(&self) -> &'static str {
        self.0.text
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::from(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::from(&text)
    }
}

impl Default for Name {
    fn default() -> Self {
        Self::from("")
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

macro_rules! compare_with {
    ($($text:ty),*) => {$(
        impl PartialEq<$text> for Name {
            fn eq(&self, other: &$text) -> bool {
                self.as_str() == &other[..]
            }
        }

        impl PartialEq<Name> for $text {
            fn eq(&self, other: &Name) -> bool {
                other == self
            }
        }
    )*};
}

compare_with!(str, &str, String);

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Name {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
