//! Values of datatypes that are known only at run time, for tools.
//!
//! [`Layouts`] resolves a model's datatypes. A [`Layout`] turns bytes into a [`Value`] and back,
//! and a value goes to and from JSON.
//!
//! ```
//! use fom::encoding::dynamic::Layouts;
//!
//! let fom = fom::Fom::merge(&[], None)?;
//! let layout = Layouts::new(fom.model()).get("HLAmoduleDesignatorList")?;
//!
//! let bytes = layout.to_bytes(&serde_json::from_str(r#"["Hi"]"#)?)?;
//! assert_eq!(bytes, b"\0\0\0\x01\0\0\0\x02\0H\0i");
//! assert_eq!(serde_json::to_string(&layout.from_bytes(&bytes)?)?, r#"["Hi"]"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decode;
mod describe;
mod encode;
mod formula;
mod layout;
mod parts;
mod resolve;
mod value;

pub use super::text::{Charset, Text, TextLength};
pub use formula::Formula;
pub use layout::{
    Alternative, Array, ArrayLength, Enumeration, Field, Layout, Number, NumberKind, Shape,
    VariantRecord,
};
pub use parts::Part;
pub use resolve::{LayoutError, Layouts};
pub use value::Value;
