//! Objects and interactions as Rust types, generated from a FOM.
//!
//! The typed services are methods of both federates, beside the untyped ones:
//!
//! | To | Call |
//! |---|---|
//! | Declare | [`publish`], [`subscribe`], or [`publish_attributes`] and [`subscribe_attributes`] for some |
//! | Own an [`Object`] | [`register`], then its setters and [`update`] |
//! | Send an interaction | [`send`] |
//! | Receive | [`next_event`] or [`pending_events`], then ask the [`Event`] for a class |
//! | Keep a table of [`Objects`] | [`track`], then [`apply`] each event |
//! | Filter by region | [`create_region_at`], then a service that ends in `_with_regions` |
//! | Use any other service | [`handles`] and [`Object::handle`] |
//!
//! [`publish`]: crate::Federate::publish
//! [`subscribe`]: crate::Federate::subscribe
//! [`publish_attributes`]: crate::Federate::publish_attributes
//! [`subscribe_attributes`]: crate::Federate::subscribe_attributes
//! [`register`]: crate::Federate::register
//! [`update`]: crate::Federate::update
//! [`send`]: crate::Federate::send
//! [`next_event`]: crate::Federate::next_event
//! [`pending_events`]: crate::Federate::pending_events
//! [`track`]: crate::Federate::track
//! [`apply`]: crate::Federate::apply
//! [`create_region_at`]: crate::Federate::create_region_at
//! [`handles`]: crate::Federate::handles

mod binding;
mod catalogue;
mod class;
mod declarations;
mod event;
mod handles;
mod interaction;
mod object;
mod receive;
mod regions;
pub mod support;
mod table;

pub(crate) use self::catalogue::Catalogue;
pub use self::{
    class::{Attribute, Class, InteractionClass, ObjectClass},
    event::{Discovery, Event, Interaction, Reflection, Removal},
    handles::Handles,
    object::Object,
    table::Objects,
};
