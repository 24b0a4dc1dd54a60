//! Callbacks that can be read as generated classes.

use std::sync::Arc;

use rti_protocol::*;

use super::{
    InteractionClass, ObjectClass, binding::Binding, catalogue::KnownClass, support::Description,
};

/// A callback, with the class that it is about.
///
/// Ask it for the classes that matter. It answers to its own class and to every superclass, so a
/// reflection of an `Aircraft` is also one of a `Platform`, less the attributes that only aircraft
/// have. Values are decoded only then, and a failure is `CouldNotDecode` and concerns this event
/// alone.
#[derive(Clone, Debug)]
pub struct Event {
    /// The callback as the untyped API gives it.
    pub callback: Callback,
    pub(super) class: Option<Arc<KnownClass>>,
}

/// An object has been discovered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Discovery<'a> {
    /// Its handle.
    pub object: ObjectInstanceHandle,
    /// Its name.
    pub name: &'a str,
    /// The federate that registered it.
    pub producer: FederateHandle,
}

/// New values of an object's attributes.
#[derive(Clone, Debug, PartialEq)]
pub struct Reflection<'a, C> {
    /// Which object.
    pub object: ObjectInstanceHandle,
    /// The attributes that were in the update. The others have no value.
    pub values: C,
    /// The sender's tag.
    pub tag: &'a Tag,
    /// Its sender and its timestamp.
    pub delivery: &'a Delivery,
}

/// An object has been deleted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Removal<'a> {
    /// Which object.
    pub object: ObjectInstanceHandle,
    /// The deleter's tag.
    pub tag: &'a Tag,
    /// Its timestamp.
    pub delivery: &'a Delivery,
}

/// An interaction has been received.
#[derive(Clone, Debug, PartialEq)]
pub struct Interaction<'a, C> {
    /// The parameters that were sent.
    pub values: C,
    /// The object that it is directed at, if it is.
    pub target: Option<ObjectInstanceHandle>,
    /// The sender's tag.
    pub tag: &'a Tag,
    /// Its sender and its timestamp.
    pub delivery: &'a Delivery,
}

impl Event {
    /// This event, if it is the discovery of a `C`.
    pub fn discovery<C: ObjectClass>(&self) -> Option<Discovery<'_>> {
        let Callback::DiscoverObjectInstance { object, ref name, producer, .. } = self.callback
        else {
            return None;
        };
        self.is_about(C::DESCRIPTION).then_some(Discovery { object, name, producer })
    }

    /// This event, if it is an update of a `C`.
    #[inline(always)]
    pub fn reflection<C: ObjectClass>(&self) -> Result<Option<Reflection<'_, C>>> {
        let Callback::ReflectAttributeValues { object, ref values, ref tag, ref delivery } =
            self.callback
        else {
            return Ok(None);
        };
        let Some(binding) = self.reading(C::DESCRIPTION)? else { return Ok(None) };
        // Decoded where it stays, since a class can be a kilobyte to move.
        let mut found = Ok(Some(Reflection { object, values: C::default(), tag, delivery }));
        if let Ok(Some(reflection)) = &mut found {
            binding.decode(values, &mut reflection.values)?;
        }
        found
    }

    /// This event, if it is the removal of a `C`.
    pub fn removal<C: ObjectClass>(&self) -> Option<Removal<'_>> {
        let Callback::RemoveObjectInstance { object, ref tag, ref delivery } = self.callback else {
            return None;
        };
        self.is_about(C::DESCRIPTION).then_some(Removal { object, tag, delivery })
    }

    /// This event, if it is an interaction of class `C`, directed or not.
    #[inline]
    pub fn interaction<C: InteractionClass>(&self) -> Result<Option<Interaction<'_, C>>> {
        let (Callback::ReceiveInteraction { values, tag, delivery, .. }
        | Callback::ReceiveDirectedInteraction { values, tag, delivery, .. }) = &self.callback
        else {
            return Ok(None);
        };
        let Some(binding) = self.reading(C::DESCRIPTION)? else { return Ok(None) };
        let target = self.callback.object();
        let mut interaction = Interaction { values: C::default(), target, tag, delivery };
        binding.decode(values, &mut interaction.values).map(|()| Some(interaction))
    }

    #[inline]
    pub(super) fn is_about(&self, class: &Description) -> bool {
        self.class.as_ref().is_some_and(|known| class.includes(&known.path))
    }

    /// The handles by which to read this event as `class`, if it is about that or a subclass.
    #[inline]
    pub(super) fn reading(&self, class: &Description) -> Result<Option<&Binding>> {
        let mut readings = self.class.iter().flat_map(|known| &known.readings);
        match readings.find(|binding| binding.description.id == class.id) {
            None if self.is_about(class) => Err(Error::CouldNotDecode(format!(
                "the handles of {:?} had not been looked up when this event was taken; subscribe to \
                 it as a type, or call `handles` for it",
                class.path
            ))),
            found => Ok(found.map(Arc::as_ref)),
        }
    }
}
