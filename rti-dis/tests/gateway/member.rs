//! A federate that goes by names, and hears every class of the FOM.

use std::collections::{BTreeMap, HashMap};

use federate_sdk::{Callback, ObjectInstanceHandle, blocking::Federate};

use crate::site::{FEDERATION, PATIENCE, Rti};

pub const AIRCRAFT: &str = "BaseEntity.PhysicalEntity.Platform.Aircraft";
pub const RADIO: &str = "EmbeddedSystem.RadioTransmitter";

pub type Named = BTreeMap<String, Vec<u8>>;

pub struct Member {
    pub federate: Federate,
    names: HashMap<ObjectInstanceHandle, String>,
}

#[derive(Debug, PartialEq)]
pub enum Heard {
    /// An object's name, and the last part of its class's.
    Discovery(String, String),
    Update(String, Named, Vec<u8>),
    Removal(String),
    Interaction(String, Named, Vec<u8>),
}

impl Member {
    pub fn join(rti: &Rti) -> Self {
        let mut federate = Federate::connect(rti.address).unwrap();
        federate.join_federation_execution("", "test", FEDERATION).unwrap();
        let fdd = federate.object_model().unwrap().clone();
        let is_ours = |path: &str| path.contains('.') && !path.contains("HLAmanager");
        for (class, _) in fdd.object_classes().filter(|(_, class)| is_ours(&class.name)) {
            let attributes = Vec::from_iter(fdd.attributes_of(class));
            federate.publish_object_class_attributes(class, &*attributes).unwrap();
            federate.subscribe_object_class_attributes(class, attributes).unwrap();
        }
        for (class, _) in fdd.interaction_classes().filter(|(_, class)| is_ours(&class.name)) {
            federate.publish_interaction_class(class).unwrap();
            federate.subscribe_interaction_class(class).unwrap();
        }
        Self { federate, names: HashMap::new() }
    }

    pub fn register(&mut self, class: &str, name: &str) -> ObjectInstanceHandle {
        let class = self.federate.get_object_class_handle(class).unwrap();
        self.federate.reserve_object_instance_name(name).unwrap();
        let object = self.federate.register_object_instance_with_name(class, name).unwrap();
        self.federate.flush().unwrap();
        object
    }

    pub fn update(&mut self, object: ObjectInstanceHandle, values: &[(&str, Vec<u8>)], tag: &str) {
        let class = self.federate.get_known_object_class_handle(object).unwrap();
        let mut handle = |name: &str| self.federate.get_attribute_handle(class, name).unwrap();
        let values = Vec::from_iter(values.iter().map(|(name, value)| (handle(name), value)));
        self.federate.update_attribute_values(object, values, tag).unwrap();
    }

    pub fn send(&mut self, class: &str, values: &[(&str, Vec<u8>)], tag: &str) {
        let class = self.federate.get_interaction_class_handle(class).unwrap();
        let mut handle = |name: &str| self.federate.get_parameter_handle(class, name).unwrap();
        let values = Vec::from_iter(values.iter().map(|(name, value)| (handle(name), value)));
        self.federate.send_interaction(class, values, tag).unwrap();
    }

    /// Sends what a gateway passes on as [`crate::pdus::create_entity`].
    pub fn create_entity(&mut self, request: u32) {
        let request = ("RequestIdentifier", request.to_be_bytes().into());
        self.send("CreateEntity", &[request], "00000002");
    }

    pub fn wait_for<T>(&mut self, pick: impl Fn(Callback) -> Option<T>) -> T {
        std::iter::repeat_with(|| self.callback()).find_map(pick).unwrap()
    }

    fn callback(&mut self) -> Callback {
        let callback = self.federate.next_callback_within(PATIENCE).unwrap().expect("a callback");
        if let Callback::DiscoverObjectInstance { object, ref name, .. } = callback {
            self.names.insert(object, name.clone());
        }
        callback
    }

    pub fn hear(&mut self) -> Heard {
        let fdd = self.federate.object_model().unwrap().clone();
        let leaf = |path: &str| path.rsplit('.').next().unwrap().to_owned();
        loop {
            return match self.callback() {
                Callback::DiscoverObjectInstance { class, name, .. } => {
                    Heard::Discovery(name, leaf(&fdd.object_class(class).unwrap().name))
                }
                Callback::ReflectAttributeValues { object, values, tag, .. } => {
                    let name = |handle| fdd.attribute(handle).unwrap().name.clone();
                    let values = values.iter().map(|(handle, value)| (name(handle), value.into()));
                    Heard::Update(self.names[&object].clone(), values.collect(), tag.to_vec())
                }
                Callback::RemoveObjectInstance { object, .. } => {
                    Heard::Removal(self.names[&object].clone())
                }
                Callback::ReceiveInteraction { class, values, tag, .. } => {
                    let name = |handle| fdd.parameter(handle).unwrap().name.clone();
                    let values = values.iter().map(|(handle, value)| (name(handle), value.into()));
                    let class = leaf(&fdd.interaction_class(class).unwrap().name);
                    Heard::Interaction(class, values.collect(), tag.to_vec())
                }
                _ => continue,
            };
        }
    }

    /// Hears the discovery of an object, and gives its first values.
    #[track_caller]
    pub fn discovers(&mut self, name: &str, class: &str) -> Named {
        assert_eq!(self.hear(), Heard::Discovery(name.into(), class.into()));
        self.reflects(name)
    }

    #[track_caller]
    pub fn reflects(&mut self, name: &str) -> Named {
        match self.hear() {
            Heard::Update(object, values, _) if object == name => values,
            other => panic!("expected an update of {name}, not {other:?}"),
        }
    }

    #[track_caller]
    pub fn receives(&mut self, class: &str) -> Named {
        match self.hear() {
            Heard::Interaction(heard, values, _) if heard == class => values,
            other => panic!("expected {class}, not {other:?}"),
        }
    }
}
