//! A table of objects that keeps itself up to date and answers for this federate's own.

use std::{
    collections::VecDeque,
    ops::{Index, IndexMut},
};

use rti_protocol::{rules::Table, *};

use super::{Event, Object, ObjectClass, binding::encoder};
use crate::{Federate, federate::both};

/// The objects that a federate knows as `C` or a subclass, with their latest values. It changes
/// only when an event is [applied](Federate::apply) to it.
///
/// It is plain data, so a clone is all that a save needs. Its order is the same in every run that
/// has the same events.
#[derive(Clone, Debug, Default)]
pub struct Objects<C> {
    objects: Table<ObjectInstanceHandle, Object<C>>,
    /// Requests for values that have not been answered, because a save has come between.
    requests: VecDeque<(ObjectInstanceHandle, AttributeHandleSet)>,
}

impl<C: ObjectClass> Objects<C> {
    /// Adds one of this federate's own objects, so that requests for its values are answered.
    pub fn insert(&mut self, object: Object<C>) -> ObjectInstanceHandle {
        let handle = object.handle();
        self.objects.insert(handle, object);
        handle
    }

    /// Takes an object out. No event tells of one that this federate has deleted itself.
    pub fn remove(&mut self, object: ObjectInstanceHandle) -> Option<Object<C>> {
        self.objects.swap_remove(&object)
    }

    /// The object with this handle.
    pub fn get(&self, object: ObjectInstanceHandle) -> Option<&Object<C>> {
        self.objects.get(&object)
    }

    /// The object with this handle, to set and update.
    pub fn get_mut(&mut self, object: ObjectInstanceHandle) -> Option<&mut Object<C>> {
        self.objects.get_mut(&object)
    }

    /// All the objects.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Object<C>> {
        self.objects.values()
    }

    /// All the objects, to set and update.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = &mut Object<C>> {
        self.objects.values_mut()
    }

    /// How many objects it has.
    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }
}

impl<C> Index<ObjectInstanceHandle> for Objects<C> {
    type Output = Object<C>;

    fn index(&self, object: ObjectInstanceHandle) -> &Object<C> {
        &self.objects[&object]
    }
}

impl<C> IndexMut<ObjectInstanceHandle> for Objects<C> {
    fn index_mut(&mut self, object: ObjectInstanceHandle) -> &mut Object<C> {
        &mut self.objects[&object]
    }
}

both!(
    impl Federate {
        /// Subscribes to all of a class, asks the owners of existing objects for their values, and
        /// gives an empty table for them. For any other subscription, start from `Objects::default()`.
        pub async fn track<C: ObjectClass>(&mut self) -> Result<Objects<C>> {
            self.subscribe::<C>().await?;
            let handles = self.handles::<C>().await?;
            let attributes = handles.all_attributes();
            self.request_class_attribute_value_update(handles.class(), attributes, "").await?;
            Ok(Objects::default())
        }

        /// Brings a table up to date with an event, and gives the object that got new values, if any.
        /// Every event should go through here.
        ///
        /// A request for values of an object in the table is answered with those that it has, in
        /// receive order. After a restore, objects that no longer exist are dropped.
        #[inline]
        pub async fn apply<C: ObjectClass>(
            &mut self,
            table: &mut Objects<C>,
            event: &Event,
        ) -> Result<Option<ObjectInstanceHandle>> {
            use Callback::*;
            match event.callback {
                ReflectAttributeValues { object, ref values, .. } => {
                    return self.reflect(table, event, object, values).await;
                }
                DiscoverObjectInstance { object, ref name, .. } if event.is_about(C::DESCRIPTION) => {
                    table.insert(Object::new(object, name.clone()));
                }
                RemoveObjectInstance { object, .. } => drop(table.remove(object)),
                ProvideAttributeValueUpdate { object, ref attributes, .. } => {
                    table.requests.push_back((object, attributes.clone()))
                }
                FederationRestored {} => Box::pin(self.drop_unknown(table)).await?,
                _ => {}
            }
            if !table.requests.is_empty() {
                Box::pin(self.answer_requests(table)).await?;
            }
            Ok(None)
        }
    }
);

impl Federate {
    #[inline]
    async fn reflect<C: ObjectClass>(
        &mut self,
        table: &mut Objects<C>,
        event: &Event,
        object: ObjectInstanceHandle,
        values: &AttributeValues,
    ) -> Result<Option<ObjectInstanceHandle>> {
        let Some(binding) = event.reading(C::DESCRIPTION)? else { return Ok(None) };
        loop {
            if let Some(known) = table.get_mut(object) {
                return binding.decode(values, &mut **known).map(|()| Some(object));
            }
            // It was discovered before the table was made, or a restore has brought it back.
            let Some(name) = Box::pin(self.name_if_known(object)).await? else { return Ok(None) };
            table.insert(Object::new(object, name));
        }
    }

    async fn drop_unknown<C: ObjectClass>(&mut self, table: &mut Objects<C>) -> Result<()> {
        table.requests.clear();
        for object in Vec::from_iter(table.objects.keys().copied()) {
            if self.name_if_known(object).await?.is_none() {
                table.remove(object);
            }
        }
        Ok(())
    }

    async fn name_if_known(&mut self, object: ObjectInstanceHandle) -> Result<Option<String>> {
        match self.get_object_instance_name(object).await {
            Err(Error::ObjectInstanceNotKnown(_)) => Ok(None),
            name => name.map(Some),
        }
    }

    /// The federate may be ahead of the events that are being applied: it may have begun a save, or
    /// have lost the object or some of its attributes.
    async fn answer_requests<C: ObjectClass>(&mut self, table: &mut Objects<C>) -> Result<()> {
        while let Some((object, attributes)) = table.requests.front() {
            let answered = match table.get(*object) {
                Some(object) => self.provide(object, attributes).await,
                None => Ok(()),
            };
            if let Err(Error::SaveInProgress(_) | Error::RestoreInProgress(_)) = answered {
                break;
            }
            table.requests.pop_front();
            if !matches!(answered, Err(Error::ObjectInstanceNotKnown(_))) {
                answered?;
            }
        }
        Ok(())
    }

    async fn provide<C: ObjectClass>(
        &mut self,
        object: &Object<C>,
        attributes: &AttributeHandleSet,
    ) -> Result<()> {
        let (handle, binding) = (object.handle(), self.bind(C::DESCRIPTION).await?);
        let wanted = Vec::from_iter(attributes.iter().filter_map(|it| binding.member(it)));
        match self.send_values(object, wanted.clone()).await {
            Err(Error::AttributeNotOwned(_)) => {
                let owned = self.owned::<C>(handle, &wanted).await?;
                self.send_values(object, owned).await
            }
            sent => sent,
        }
    }

    /// Sends those of `members` that have a value, if any has.
    async fn send_values<C: ObjectClass>(
        &mut self,
        object: &Object<C>,
        members: Vec<usize>,
    ) -> Result<()> {
        let (binding, writer) = encoder!(self, C);
        let values: AttributeValues = binding.encode(&**object, members, writer)?;
        if values.is_empty() {
            return Ok(());
        }
        self.update_attribute_values(object.handle(), values, "").await
    }
}
