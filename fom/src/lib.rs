//! HLA object models: IEEE 1516-2025, 1516-2010 and 1516-2000 XML, and HLA 1.3 FED files.
//!
//! - [`Module`] is one file, parsed.
//! - [`Fom`] is a set of modules merged with the MIM. Their order makes no difference.
//! - [`omt`] holds every table of a module or of the merged model, datatypes and prose included.
//! - [`Fdd`] is the compact part that a federation needs at run time: names, handles, inheritance.
//! - [`encoding`] turns values into the bytes that a model's datatypes describe, and back.
//! - [`limits`] states how much input is accepted.
//!
//! ```
//! use fom::{Fom, Module, OrderType};
//!
//! let fed = "(FED (objects (class ObjectRoot
//!     (class Vehicle (attribute Speed best_effort receive) (class Truck)))))";
//! let fom = Fom::merge(&[Module::parse("traffic.fed", fed.as_bytes())?], None)?;
//!
//! let fdd = fom.fdd();
//! let truck = fdd.object_class_handle("Vehicle.Truck")?;
//! let speed = fdd.attribute_handle(truck, "Speed")?;
//! assert_eq!(fdd.attribute(speed).unwrap().order, OrderType::Receive);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod diagnostic;
pub mod encoding;
mod fdd;
#[cfg(feature = "generate")]
pub mod generate;
mod handle;
pub mod limits;
mod merge;
mod mim;
mod module;
pub mod omt;
mod read;
mod som;
mod switches;
mod write;

pub use diagnostic::{Error, ErrorKind, Place, Warning};
pub use fdd::{
    Attribute, Counts, Dimension, Fdd, InteractionClass, NameNotFound, ObjectClass, Parameter,
    Transportation,
};
pub use handle::{
    AttributeHandle, DimensionHandle, InteractionClassHandle, ObjectClassHandle, ParameterHandle,
    TransportationTypeHandle,
};
pub use merge::Fom;
pub use mim::MimEdition;
pub use module::{Format, Module};
pub use omt::{OrderType, ResignAction};
pub use som::Misfit;
pub use switches::{Switch, Switches};
