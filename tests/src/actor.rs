//! A federate in a scenario.

use std::{
    fmt::Write,
    ops::{Deref, DerefMut, Range},
    sync::Arc,
};

use federate_sdk::{blocking::Federate, *};

use crate::{Expected, PATIENCE, block_on};

/// A federate with steps that take names, and that are over when the RTI has handled them.
///
/// It dereferences to the SDK's federate, so every service is there. Most have taken effect when
/// they return. Follow one that does not wait for the RTI, such as `send_interaction`, with `flush`.
#[derive(Debug)]
pub struct Actor {
    name: String,
    federate: Federate,
    /// It has the object model, which the Federate Protocol does not convey.
    rti: Option<EmbeddedRti>,
}

impl Actor {
    /// Puts a federate into a scenario. Failures call it `name`.
    pub fn new(name: &str, federate: Federate) -> Self {
        Self { name: name.to_owned(), federate, rti: None }
    }

    pub(crate) fn watched_by(self, rti: &EmbeddedRti) -> Self {
        Self { rti: Some(rti.clone()), ..self }
    }

    /// Its handle. It must be joined.
    #[track_caller]
    pub fn handle(&self) -> FederateHandle {
        self.membership().expect("the federate is joined").federate
    }

    /// Ends the session without resigning, so that the federate is lost.
    pub fn abort(self) {
        self.federate.abort();
    }

    /// Asserts that these are all the callbacks since the last look, in this order.
    #[track_caller]
    pub fn hears(&mut self, expected: impl IntoIterator<Item: Into<Expected>>) {
        let expected = Vec::from_iter(expected.into_iter().map(Into::into));
        // The last callback may end the membership, and the first may need a module just added.
        let earlier = self.fdd();
        let heard = self.listen(expected.len());
        let fdd = self.fdd().or(earlier);
        let agree = |(expected, heard): (&Expected, _)| expected.matches(heard, fdd.as_deref());
        let agreed = expected.iter().zip(&heard).take_while(|&pair| agree(pair)).count();
        if agreed < expected.len().max(heard.len()) {
            let (expected, heard) = (list(&expected, agreed), list(&heard, agreed));
            panic!("federate {:?} expected{expected}\nbut heard{heard}", self.name);
        }
    }

    /// Asserts that there has been no callback since the last look.
    #[track_caller]
    pub fn hears_nothing(&mut self) {
        self.hears(Vec::<Expected>::new());
    }

    /// Takes all the callbacks since the last look.
    #[track_caller]
    pub fn heard(&mut self) -> Vec<Callback> {
        self.listen(0)
    }

    /// Waits for `count` callbacks, whose cause may lie in another thread or process, and adds
    /// whatever else the RTI has for this federate.
    #[track_caller]
    fn listen(&mut self, count: usize) -> Vec<Callback> {
        let mut heard = Vec::new();
        while heard.len() < count
            && let Ok(Some(callback)) = self.next_callback_within(PATIENCE)
        {
            heard.push(callback);
        }
        // Whatever makes this fail, a lost connection or a late refusal, is a callback as well.
        let _ = self.flush();
        match self.pending_callbacks() {
            Ok(rest) => heard.extend(rest),
            Err(_) if !heard.is_empty() => {}
            Err(error) => panic!("federate {:?} cannot listen: {error}", self.name),
        }
        heard
    }

    /// Its federation's object model, on any link, if it is joined.
    pub fn fdd(&self) -> Option<Arc<Fdd>> {
        self.object_model().cloned().or_else(|| {
            let model = self.rti.as_ref()?.directory().object_model(&self.membership()?.federation);
            // This thread may be in a runtime already.
            std::thread::scope(|scope| scope.spawn(|| block_on(model)).join()).ok()?.ok()
        })
    }

    /// The handles of an object class and of some of its attributes.
    pub fn attributes<const N: usize>(
        &mut self,
        class: &str,
        names: [&str; N],
    ) -> Result<(ObjectClassHandle, AttributeHandleSet)> {
        let class = self.get_object_class_handle(class)?;
        let attributes = names.into_iter().map(|name| self.get_attribute_handle(class, name));
        Ok((class, attributes.collect::<Result<_>>()?))
    }

    /// Attribute values for a known object.
    pub fn values<const N: usize>(
        &mut self,
        object: ObjectInstanceHandle,
        values: [(&str, &str); N],
    ) -> Result<AttributeValues> {
        let class = self.get_known_object_class_handle(object)?;
        let entry = |(name, value)| Ok((self.get_attribute_handle(class, name)?, value));
        values.into_iter().map(entry).collect()
    }

    /// Publishes attributes of an object class.
    pub fn publish<const N: usize>(&mut self, class: &str, attributes: [&str; N]) -> Result<()> {
        let (class, attributes) = self.attributes(class, attributes)?;
        self.publish_object_class_attributes(class, attributes)
    }

    /// Stops publishing attributes of an object class.
    pub fn unpublish<const N: usize>(&mut self, class: &str, attributes: [&str; N]) -> Result<()> {
        let (class, attributes) = self.attributes(class, attributes)?;
        self.unpublish_object_class_attributes(class, attributes)
    }

    /// Subscribes to attributes of an object class.
    pub fn subscribe<const N: usize>(&mut self, class: &str, attributes: [&str; N]) -> Result<()> {
        let (class, attributes) = self.attributes(class, attributes)?;
        self.subscribe_object_class_attributes(class, attributes)
    }

    /// Ends the subscription to attributes of an object class.
    pub fn unsubscribe<const N: usize>(
        &mut self,
        class: &str,
        attributes: [&str; N],
    ) -> Result<()> {
        let (class, attributes) = self.attributes(class, attributes)?;
        self.unsubscribe_object_class_attributes(class, attributes)
    }

    /// Publishes an interaction class.
    pub fn publish_interaction(&mut self, class: &str) -> Result<()> {
        let class = self.get_interaction_class_handle(class)?;
        self.publish_interaction_class(class)
    }

    /// Subscribes to an interaction class.
    pub fn subscribe_interaction(&mut self, class: &str) -> Result<()> {
        let class = self.get_interaction_class_handle(class)?;
        self.subscribe_interaction_class(class)
    }

    /// Ends the subscription to an interaction class.
    pub fn unsubscribe_interaction(&mut self, class: &str) -> Result<()> {
        let class = self.get_interaction_class_handle(class)?;
        self.unsubscribe_interaction_class(class)
    }

    /// Creates a region with these ranges, by dimension, and commits it.
    pub fn region<const N: usize>(
        &mut self,
        ranges: [(&str, Range<u32>); N],
    ) -> Result<RegionHandle> {
        let dimensions = ranges.iter().map(|range| self.get_dimension_handle(range.0));
        let dimensions: DimensionHandleSet = dimensions.collect::<Result<_>>()?;
        let region = self.create_region(dimensions)?;
        self.move_region(region, ranges).map(|()| region)
    }

    /// Sets these ranges of a region, and commits it.
    pub fn move_region<const N: usize>(
        &mut self,
        region: RegionHandle,
        ranges: [(&str, Range<u32>); N],
    ) -> Result<()> {
        for (dimension, range) in ranges {
            let dimension = self.get_dimension_handle(dimension)?;
            self.set_range_bounds(region, dimension, range)?;
        }
        self.step(|it| it.commit_region_modifications([region]))
    }

    /// Makes a call that does not wait for the RTI, and then waits.
    pub fn step<T>(&mut self, call: impl FnOnce(&mut Federate) -> Result<T>) -> Result<T> {
        let result = call(self)?;
        self.flush().map(|()| result)
    }

    /// Registers an object with no name.
    pub fn register(&mut self, class: &str) -> Result<ObjectInstanceHandle> {
        let class = self.get_object_class_handle(class)?;
        self.step(|it| it.register_object_instance(class))
    }

    /// Updates attributes, with no timestamp.
    pub fn update<const N: usize>(
        &mut self,
        object: ObjectInstanceHandle,
        values: [(&str, &str); N],
    ) -> Result<()> {
        let values = self.values(object, values)?;
        self.step(|it| it.update_attribute_values(object, values, ""))
    }

    /// Updates attributes at `time`.
    pub fn update_at<const N: usize>(
        &mut self,
        time: impl Into<LogicalTime>,
        object: ObjectInstanceHandle,
        values: [(&str, &str); N],
    ) -> Result<Option<MessageRetractionHandle>> {
        let values = self.values(object, values)?;
        self.step(|it| it.update_attribute_values_with_time(object, values, "", time))
    }

    /// Deletes an object, with no timestamp.
    pub fn delete(&mut self, object: ObjectInstanceHandle) -> Result<()> {
        self.step(|it| it.delete_object_instance(object, ""))
    }

    /// Deletes an object at `time`.
    pub fn delete_at(
        &mut self,
        time: impl Into<LogicalTime>,
        object: ObjectInstanceHandle,
    ) -> Result<Option<MessageRetractionHandle>> {
        self.step(|it| it.delete_object_instance_with_time(object, "", time))
    }

    /// Sends an interaction with no parameters and no timestamp.
    pub fn send(&mut self, class: &str) -> Result<()> {
        self.send_with(class, [])
    }

    /// Sends an interaction with parameters and no timestamp.
    pub fn send_with<const N: usize>(
        &mut self,
        class: &str,
        values: [(&str, &str); N],
    ) -> Result<()> {
        let class = self.get_interaction_class_handle(class)?;
        let entry = |(name, value)| Ok((self.get_parameter_handle(class, name)?, value));
        let values: ParameterValues = values.into_iter().map(entry).collect::<Result<_>>()?;
        self.step(|it| it.send_interaction(class, values, ""))
    }

    /// Sends an interaction with no parameters at `time`.
    pub fn send_at(
        &mut self,
        time: impl Into<LogicalTime>,
        class: &str,
    ) -> Result<Option<MessageRetractionHandle>> {
        let class = self.get_interaction_class_handle(class)?;
        self.step(|it| it.send_interaction_with_time(class, ParameterValues::default(), "", time))
    }
}

macro_rules! advance_steps {
    ($($request:ident),*) => {
        impl Actor {$(
            #[doc = concat!("[`Federate::", stringify!($request), "`] as a step.")]
            pub fn $request(&mut self, time: impl Into<LogicalTime>) -> Result<()> {
                self.step(|it| it.$request(time))
            }
        )*}
    };
}
advance_steps!(
    time_advance_request,
    time_advance_request_available,
    next_message_request,
    next_message_request_available,
    flush_queue_request
);

impl Deref for Actor {
    type Target = Federate;

    fn deref(&self) -> &Federate {
        &self.federate
    }
}

impl DerefMut for Actor {
    fn deref_mut(&mut self) -> &mut Federate {
        &mut self.federate
    }
}

/// One item a line, with an arrow at the first difference.
fn list(items: &[impl std::fmt::Debug], difference: usize) -> String {
    if items.is_empty() {
        return " nothing".to_owned();
    }
    items.iter().enumerate().fold(String::new(), |mut text, (index, item)| {
        let _ = write!(text, "\n  {} {item:?}", if index == difference { '>' } else { ' ' });
        text
    })
}
