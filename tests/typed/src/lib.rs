//! Generated code as a public library, so that the compiler, Clippy and rustdoc all judge it, and so
//! that any text from a model that became a doctest would run and fail.

/// A model with one of everything.
pub mod harbour {
    include!(concat!(env!("OUT_DIR"), "/harbour.rs"));
}

/// One class of a module that extends it.
pub mod tugs {
    include!(concat!(env!("OUT_DIR"), "/tugs.rs"));
}

/// A model whose names and prose do their worst.
pub mod hostile {
    include!(concat!(env!("OUT_DIR"), "/hostile.rs"));
}

/// One class of the MOM.
pub mod mom {
    include!(concat!(env!("OUT_DIR"), "/mom.rs"));
}

/// Has the programs in the docs compiled.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/tutorial.md")]
#[doc = include_str!("../../../docs/typed.md")]
struct Docs;
