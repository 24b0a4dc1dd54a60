//! Following a tap's events, to know what their handles stand for.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashMap;

use super::{Content, Event, Malformed, Model};
use crate::*;

/// What a tap has told of its federation so far.
#[derive(Debug, Default)]
pub struct Scene {
    model: Option<Arc<Model>>,
    /// Those that have resigned too, because their objects can outlive them.
    federates: FxHashMap<FederateHandle, Arc<str>>,
    objects: BTreeMap<ObjectInstanceHandle, Instance>,
}

/// An object that exists.
#[derive(Clone, Debug)]
pub struct Instance {
    /// Its name.
    pub name: Arc<str>,
    /// The class that it was registered as.
    pub class: ObjectClassHandle,
}

/// An event, with what its handles stood for at the time.
#[derive(Clone, Debug)]
pub struct Sighting {
    /// Nanoseconds since 1970.
    pub wall: u64,
    /// What happened.
    pub event: Event,
    /// Who did it.
    pub federate: Option<Arc<str>>,
    /// To what.
    pub object: Option<Instance>,
    /// Only [`Event::Begun`] can come before there is one.
    pub model: Option<Arc<Model>>,
}

impl Scene {
    /// Takes in the next event.
    pub fn see(&mut self, wall: u64, event: Event) -> Result<Sighting, Malformed> {
        let (federate, object) = match event {
            Event::Begun { .. } => {
                *self = Self::default();
                self.federates.insert(FederateHandle::RTI, "RTI".into());
                (None, None)
            }
            Event::Model { ref fdd, ref modules, ref mim } => {
                self.model = Some(Arc::new(Model::new(fdd.clone(), modules, mim.as_ref())?));
                (None, None)
            }
            Event::Joined { federate, ref name, .. } => {
                self.federates.insert(federate, name.as_str().into());
                (Some(federate), None)
            }
            Event::Registered { federate, object, class, ref name } => {
                let name = name.clone().unwrap_or_else(|| object.generated_name()).into();
                self.objects.insert(object, Instance { name, class });
                (Some(federate), Some(object))
            }
            Event::Ended { object } => {
                self.objects.remove(&object);
                (None, None)
            }
            Event::Sent(ref message) => (Some(message.sender), message.content.object()),
            Event::Resigned { federate }
            | Event::Retracted { federate, .. }
            | Event::Advanced { federate, .. }
            | Event::Achieved { federate, .. } => (Some(federate), None),
            _ => (None, None),
        };
        let federate = federate.map(|handle| self.federate(handle));
        let object = object.and_then(|handle| self.objects.get(&handle).cloned());
        Ok(Sighting { wall, event, federate, object, model: self.model.clone() })
    }

    /// The object model, once it has been told.
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.as_ref()
    }

    /// The objects that exist.
    pub fn objects(&self) -> &BTreeMap<ObjectInstanceHandle, Instance> {
        &self.objects
    }

    fn federate(&self, handle: FederateHandle) -> Arc<str> {
        self.federates.get(&handle).cloned().unwrap_or_else(|| format!("#{handle}").into())
    }
}

impl Instance {
    /// The full path of its class.
    pub fn class_in<'a>(&self, model: &'a Model) -> Option<&'a str> {
        Some(&model.fdd.object_class(self.class)?.name)
    }
}

impl Sighting {
    /// The full path of the interaction's or the object's class.
    pub fn class(&self) -> Option<&str> {
        let model = self.model.as_ref()?;
        if let Event::Sent(message) = &self.event
            && let Content::Interaction { class, .. } = message.content
        {
            return Some(&model.fdd.interaction_class(class)?.name);
        }
        self.object.as_ref()?.class_in(model)
    }
}
