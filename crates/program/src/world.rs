//! Everything around the code: modules, classes, functions and the values that exist at entry.
//!
//! Inference asks lazily, and only about what compiled code touches. The JIT answers from live
//! objects, and an ahead-of-time build can answer from source. Both answer for the prelude too,
//! whose classes and functions stand in for the builtin ones under the same handles.

use std::sync::Arc;

use cranelift_entity::entity_impl;
use stellate_diagnostics::Diagnostic;

use crate::flow::Code;
use crate::{Literal, Name, Options};

/// Something with an identity. One thing always has one handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Handle(u32);
entity_impl!(Handle, "h");

/// As much of a value as decides its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    None,
    NotImplemented,
    /// The contents of an empty closure cell.
    Unbound,
    /// A value to compile in. The world chooses which, and checks them at each entry.
    Literal(Literal),
    Bool,
    Int,
    /// An `int` that needs more than 64 bits and at most 128.
    Wide,
    /// An `int` of any size, where `bigint` is on.
    Big,
    Float,
    Str,
    /// A raw pointer, in a field of a prelude class.
    Address,
    /// An immutable value without identity: a tuple, a named tuple, or an instance of one of the
    /// prelude's value classes, such as `complex`, `range` or `numpy.float32`.
    Struct {
        class: Handle,
        items: Vec<Value>,
    },
    /// An object with fields. `variant` is a constant that splits a prelude class into types that
    /// never merge, as an array's dtype and rank do.
    Object {
        class: Handle,
        identity: Handle,
        variant: Option<Box<Value>>,
    },
    /// Element storage, in a field of a prelude class. Equal descriptions need appear only once.
    Buffer(Vec<Value>),
    /// A function whose identity is compiled in. It has no free variable but `__class__`.
    Function(Handle),
    /// A function object with fields: a cell for each free variable, under that variable's name,
    /// and `default:p` for each parameter `p` with a default. All function objects with the same
    /// code, globals and options share `function`.
    Closure {
        function: Handle,
        identity: Handle,
    },
    Method {
        function: Box<Value>,
        receiver: Box<Value>,
    },
    Class(Handle),
    Module(Handle),
    /// An operation that inference implements, by its name in the prelude's `intrinsics` module.
    Intrinsic(Name),
    /// A row of the runtime's table of functions.
    Native(Name),
    /// Something that compiled code can only hold and hand back. The name is for messages:
    /// `scipy.special.erf` for a function, or the type's name for another value.
    Foreign {
        name: Name,
        callable: bool,
    },
}

#[derive(Clone, Debug)]
pub struct ClassInfo {
    pub name: Name,
    /// The method resolution order, from this class to `object`.
    pub mro: Vec<Handle>,
    pub metaclass: Handle,
    /// The prelude defines this class. Its fields are private and always set, and each place that
    /// creates instances gets a type of its own, as containers need.
    pub in_prelude: bool,
    /// The attributes that instances may have, if `__slots__` limits them.
    pub slots: Option<Vec<Name>>,
    /// The abstract methods that are left, which forbid instances.
    pub abstract_methods: Vec<Name>,
    /// Why compiled code cannot create instances, such as a base class written in C.
    pub obstacle: Option<String>,
}

#[derive(Clone, Debug)]
pub struct FunctionInfo {
    pub code: Arc<Code>,
    /// The module whose globals it reads.
    pub module: Handle,
    pub enclosing_class: Option<Handle>,
    /// Set by a decorator of its own.
    pub options: Option<Options>,
}

/// What a namespace holds under a name.
#[derive(Clone, Debug)]
pub enum Member {
    /// It may be rebound, so it is read, or checked, at each entry. [`Value::Unbound`] if absent.
    Variable(Value),
    /// It never changes and needs no storage: it is made of literals, functions and classes.
    Constant(Value),
    /// It is absent and will stay so.
    Absent,
    /// The real class has it, and the prelude's stand-in does not.
    Unsupported,
}

pub trait World {
    /// A module's global, an entry of one class's own dictionary, or `default:p` of a
    /// [`Value::Function`]. The descriptors that implement `__slots__` count as absent.
    fn member(&mut self, namespace: Handle, name: Name) -> Member;

    /// The module that a name falls back to when `module` lacks it.
    fn builtins(&mut self, module: Handle) -> Handle;

    /// An attribute that an object holds itself. The private fields of prelude classes start
    /// with `%`.
    fn field(&mut self, object: Handle, name: Name) -> Option<Value>;

    /// The object's `%` fields if `private`, or else its other attributes.
    fn field_names(&mut self, object: Handle, private: bool) -> Vec<Name>;

    fn class(&mut self, class: Handle) -> ClassInfo;

    /// `issubclass`, with abstract base classes honoured.
    fn is_subclass(&mut self, class: Handle, base: Handle) -> bool;

    fn function(&mut self, function: Handle) -> Result<FunctionInfo, Box<Diagnostic>>;

    /// The name of a module, class or function, for messages.
    fn name(&mut self, handle: Handle) -> Name;

    /// The name of a class or function as its `repr` gives it, such as `model.Cell`.
    fn full_name(&mut self, handle: Handle) -> Name;

    /// The module that `import name` loads when written in `from`, or the error's text.
    fn import(&mut self, from: Handle, name: Name) -> Result<Handle, String>;

    /// An item of the prelude by its full name, as in [`crate::flow::Op::Library`]. Builtin
    /// classes that the prelude does not define, such as `builtins.KeyError`, are found too.
    fn library(&mut self, name: Name) -> Option<Value>;

    /// Whether an interpreter runs beside the compiled code, and holds the standard streams.
    fn has_interpreter(&self) -> bool {
        true
    }
}
