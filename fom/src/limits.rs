//! How much input is accepted. Whatever is past one of these limits is refused at once.

/// Bytes in one module. The routing spaces of a FED file, written out at each use, must fit too.
pub const MODULE_BYTES: usize = 32 << 20;

/// XML elements and attributes, or FED words and lists, in one module. Items listed inside XML
/// cells, such as note labels, have a count of their own with the same limit.
pub const NODES: usize = 1_000_000;

/// Levels of nested XML elements or FED lists, and of datatypes in a layout.
pub const DEPTH: usize = 128;

/// Bytes in a name. For a class this is its whole path.
pub const NAME_BYTES: usize = 1024;

/// Object and interaction classes, together, in one module.
pub const CLASSES: usize = 65_536;

/// Different warnings kept for a module or a model. One more says that there were others.
pub const WARNINGS: usize = 1000;

/// Bytes in a datatype of fixed size, for it to have a layout.
pub const DATATYPE_BYTES: usize = 64 << 20;

/// Components that take no bytes, such as empty records in an array, in one decoded value, beyond
/// one for each byte before them.
pub const EMPTY_COMPONENTS: usize = 65_536;
