//! Taking callbacks as events, which means finding the class that each is about.

use std::{sync::Arc, time::Duration};

use rti_protocol::*;

use super::{
    Event,
    catalogue::{AnyClass, KnownClass},
};
use crate::{Federate, federate::both};

both!(
    impl Federate {
        /// Waits for the next callback, and gives it as an event.
        #[inline]
        pub async fn next_event(&mut self) -> Result<Event> {
            if self.client.typed.held.is_empty() {
                let callback = match self.queued_message() {
                    Some(message) => message,
                    None => self.next_callback().await?,
                };
                match self.recall_class(&callback) {
                    class @ Some(_) => return Ok(Event { callback, class }),
                    None => self.hold(callback),
                }
            }
            Ok(self.release().await)
        }

        /// Waits for the next event, and gives `None` if the time runs out.
        pub async fn next_event_within(&mut self, timeout: Duration) -> Result<Option<Event>> {
            if self.client.typed.held.is_empty() {
                let Some(callback) = self.next_callback_within(timeout).await? else {
                    return Ok(None);
                };
                self.hold(callback);
            }
            Ok(Some(self.release().await))
        }

        /// The events that have arrived so far. It waits for nothing but the look-up of a new class.
        pub async fn pending_events(&mut self) -> Result<Vec<Event>> {
            self.classify_held().await;
            let none_held = self.client.typed.held.is_empty();
            let mut first = if none_held { self.queued_callback()? } else { None };
            let mut reads = 0;
            while let Some(callback) = first.take().or_else(|| self.next_pending(&mut reads)) {
                self.hold(callback);
                self.classify_held().await;
            }
            Ok(std::mem::take(&mut self.client.typed.held).into())
        }
    }
);

/// What gives a callback's class.
#[derive(Clone, Copy)]
enum Subject {
    Class(AnyClass),
    Object(ObjectInstanceHandle),
}

impl Subject {
    #[inline]
    fn of(callback: &Callback) -> Option<Self> {
        use Callback::*;
        match *callback {
            ReflectAttributeValues { object, .. } | RemoveObjectInstance { object, .. } => {
                Some(Self::Object(object))
            }
            DiscoverObjectInstance { class, .. } => Some(Self::Class(AnyClass::Object(class))),
            ReceiveInteraction { class, .. } | ReceiveDirectedInteraction { class, .. } => {
                Some(Self::Class(AnyClass::Interaction(class)))
            }
            _ => None,
        }
    }
}

impl Federate {
    /// The class of the callback just taken, if it has one and that needs no look-up.
    #[inline(always)]
    fn recall_class(&mut self, callback: &Callback) -> Option<Arc<KnownClass>> {
        let class = match Subject::of(callback)? {
            Subject::Class(class) => class,
            Subject::Object(object) => AnyClass::Object(self.client.class_of(object)?),
        };
        self.client.typed.known_classes.get(class).cloned()
    }

    fn hold(&mut self, callback: Callback) {
        let class = self.recall_class(&callback);
        self.client.typed.held.push_back(Event { callback, class });
    }

    /// The first of the held events, of which there must be one.
    async fn release(&mut self) -> Event {
        self.classify_held().await;
        self.client.typed.held.pop_front().expect("only events leave the queue")
    }

    /// Only the last held event can lack its class. It stays without one if the RTI cannot say,
    /// because the object or the membership has gone: a later callback tells of that.
    async fn classify_held(&mut self) {
        let last = self.client.typed.held.back().filter(|event| event.class.is_none());
        let Some(subject) = last.and_then(|event| Subject::of(&event.callback)) else { return };
        let class = Box::pin(self.look_up_subject(subject)).await.ok();
        if let Some(last) = self.client.typed.held.back_mut() {
            last.class = class;
        }
    }

    async fn look_up_subject(&mut self, subject: Subject) -> Result<Arc<KnownClass>> {
        let class = match subject {
            Subject::Class(class) => class,
            Subject::Object(object) => AnyClass::Object(match self.client.class_of(object) {
                Some(class) => class,
                None => self.get_known_object_class_handle(object).await?,
            }),
        };
        self.known_class(class).await
    }

    /// Goes by names, so a class from a module that was added later is promoted like any other.
    pub(super) async fn known_class(&mut self, class: AnyClass) -> Result<Arc<KnownClass>> {
        if let Some(known) = self.client.typed.known_classes.get(class) {
            return Ok(known.clone());
        }
        let path = match class {
            AnyClass::Object(class) => self.get_object_class_name(class).await?,
            AnyClass::Interaction(class) => self.get_interaction_class_name(class).await?,
        };
        let mut readings = Vec::new();
        for description in self.client.typed.including(&path) {
            match self.bind(description).await {
                // A restore has taken one of its members away.
                Err(Error::NameNotFound(_)) => {}
                binding => readings.push(binding?),
            }
        }
        let known = Arc::new(KnownClass { path, readings });
        self.client.typed.known_classes.table.insert(class, known.clone());
        Ok(known)
    }
}
