//! How the host's values lie in the memory of a compiled program.
//!
//! The host copies values in by these descriptions, and back afterwards. A value that does not fit
//! its description means that the program must be compiled again; that is the whole entry guard.

use cranelift_entity::{PrimaryMap, entity_impl};
use stellate_diagnostics::Position;
use stellate_ir::{RecordId, Region};
use stellate_program::world::{Handle, Value};
use stellate_program::{Literal, Name, Options};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BufferId(u32);
entity_impl!(BufferId, "buffer");

#[derive(Clone, Debug, Default)]
pub struct Boundary {
    /// The size of the block that `arguments`, `result` and `variables` lie in.
    pub statics_size: u32,
    pub arguments: Vec<Repr>,
    pub argument_regions: Vec<Region>,
    pub result: Repr,
    pub variables: Vec<Variable>,
    pub records: PrimaryMap<RecordId, RecordLayout>,
    pub buffers: PrimaryMap<BufferId, BufferLayout>,
    /// By the number in the runtime's record of an exception. The host's own has no entry.
    pub exceptions: Vec<Option<ExceptionClass>>,
    pub host_calls: Vec<HostCall>,
}

/// Where one value lies. Each `u32` is an offset in bytes from the start of the statics, the
/// object or the buffer element that holds it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Repr {
    /// No value fits.
    #[default]
    Never,
    /// Only this value fits, so nothing is stored: `None`, `NotImplemented`, `Unbound`, a function,
    /// a class, a module or an intrinsic.
    Constant(Value),
    Literal(Literal),
    /// One byte.
    Bool(u32),
    Int(u32),
    /// An `i128`, aligned to 8. Small integers fit too.
    Wide(u32),
    /// A pointer to a big integer. Only integers that do not fit an `i64` are stored so.
    Big(u32),
    Float(u32),
    /// A pointer to a string.
    Str(u32),
    Address(u32),
    /// An `i64` of the host's choice.
    Foreign {
        at: u32,
        name: Name,
    },
    Struct {
        class: Handle,
        items: Vec<Repr>,
    },
    Method {
        function: Box<Repr>,
        receiver: Box<Repr>,
    },
    /// A pointer to the first element.
    Buffer {
        at: u32,
        layout: BufferId,
    },
    /// A pointer to an object of one of these records, which its tag tells apart; null for `None`.
    Object {
        at: u32,
        records: Vec<RecordId>,
        nullable: bool,
    },
    /// A `u32` that says which member is there.
    Tagged {
        at: u32,
        members: Vec<(u32, Repr)>,
    },
    /// Something of the compiler's own that cannot leave compiled code.
    Internal,
}

/// A [`stellate_program::world::Member::Variable`] that compiled code depends on.
#[derive(Clone, Debug)]
pub struct Variable {
    pub namespace: Handle,
    pub name: Name,
    pub repr: Repr,
    pub region: Region,
    pub written: bool,
}

/// An object starts with its `u32` tag.
#[derive(Clone, Debug)]
pub struct RecordLayout {
    pub kind: RecordKind,
    pub tag: u32,
    pub size: u32,
    pub has_pointers: bool,
    /// Attributes come in the order in which compiled code first sets them.
    pub fields: Vec<Field>,
    /// Compiled code lists the attributes, so an object with any other does not fit.
    pub complete: bool,
    /// For a frozen object, such as an array: what is known of each field, item by item. An object
    /// fits only if it agrees. Records of one tag then differ in nothing else, so the same object
    /// may be reached under several of them.
    pub known: Vec<(Name, Vec<Option<Literal>>)>,
}

#[derive(Clone, Debug)]
pub enum RecordKind {
    Instance {
        class: Handle,
        variant: Option<Value>,
    },
    /// A [`Value::Closure`] of this function.
    HostClosure(Handle),
    /// A function object that compiled code created. A field named after a free variable holds a
    /// cell, or the value itself if the variable is never rebound.
    Closure {
        definition: Position,
        name: Name,
        module: Handle,
        options: Options,
    },
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    /// [`Repr::Never`] for an attribute that must be absent, such as the name of a method.
    pub repr: Repr,
    pub region: Region,
    /// The byte that says whether the attribute is set. Fields without one always are.
    pub presence: Option<Presence>,
    pub written: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Presence {
    pub at: u32,
    pub region: Region,
}

#[derive(Clone, Debug)]
pub struct BufferLayout {
    pub element: Repr,
    pub region: Region,
    pub stride: u32,
    pub has_pointers: bool,
    pub written: bool,
}

#[derive(Clone, Debug)]
pub struct ExceptionClass {
    pub class: Handle,
    /// The layout of its objects, if compiled code ever creates one.
    pub record: Option<RecordId>,
}

/// A use of the intrinsic `call_host`. Compiled code fills a block of memory and passes it, with
/// the call's number, to the runtime's `host_call`.
#[derive(Clone, Debug)]
pub struct HostCall {
    /// A tuple of the function, a tuple of positional arguments, and a tuple of (name, value).
    pub request: Repr,
    pub result: Repr,
    pub reach: Reach,
}

/// What a call into the host may see and change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It reads its arguments, and writes to nothing but the elements of arrays.
    ReadsArguments,
    Arguments,
    Everything,
}

impl Boundary {
    /// Drops the presence flags that the passes found to be always set, and no longer maintain.
    pub fn forget_flags(&mut self, always_set: impl Fn(Region) -> bool) {
        for field in self.records.values_mut().flat_map(|record| &mut record.fields) {
            field.presence.take_if(|presence| always_set(presence.region));
        }
    }
}
