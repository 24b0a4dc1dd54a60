//! Turning updates and interactions into messages.

use std::collections::{BTreeMap, BTreeSet};

use rti_protocol::{rules::Manner, *};

use super::Federation;
use crate::{
    ddm,
    message::{Content, Message},
    outbox::Post,
};

/// A message's time as receivers see it, and its retraction handle if it goes in timestamp order.
pub type Stamped = (Option<LogicalTime>, Option<MessageRetractionHandle>);

impl Federation {
    pub(super) fn update(
        &mut self,
        sender: FederateHandle,
        object: ObjectInstanceHandle,
        values: AttributeValues,
        tag: Tag,
        stamp: Option<Stamp>,
        out: &mut Post<'_>,
    ) -> Result<Option<MessageRetractionHandle>> {
        let (found, class) = self.objects.known(sender, object)?;
        if found.is_deleted() {
            return Ok(self.stamp(sender, stamp, OrderType::TimeStamp)?.1);
        }
        let owned = found.owned_by(sender);
        let order = owned.check(&self.fdd, class, values.handles())?;
        if let Some(stamp) = stamp
            && let Some(deletion) = self.time[sender].lingering.deleted_at(object)
        {
            self.time[sender].clock().check_not_after(stamp.time, deletion)?;
        }
        let (time, retraction) = self.stamp(sender, stamp, order)?;

        let associations = self.associations.of(object);
        let regions_of = |attribute| {
            let own = associations.iter().filter(move |it| it.region.creator == sender);
            own.filter(move |association| association.attributes.contains(attribute))
        };
        let manner_of = |attribute| {
            let manner = *owned.get(attribute)?;
            Some(if retraction.is_some() {
                manner
            } else {
                Manner { order: OrderType::Receive, ..manner }
            })
        };
        let route = |attribute| (manner_of(attribute), regions_of(attribute).map(|it| it.region));
        // A message whose attributes all travel as `like` does.
        let message = |values, tag, like| {
            let Manner { order, transportation } = manner_of(like)?;
            let extents =
                || regions_of(like).map(|association| association.extent.clone()).collect();
            Some(Message {
                content: Content::Update { object, values },
                regions: regions_of(like).next().map(|_| extents()),
                retraction: retraction.filter(|_| order == OrderType::TimeStamp),
                tag,
                sender,
                transportation,
                time,
                whole_in: None,
            })
        };

        // An update is split only where its attributes travel differently.
        let Some(first) = values.handles().next() else {
            self.count_update(sender, object, []);
            return Ok(retraction);
        };
        let alike = |(a, b): (_, _), other| {
            let (c, d) = route(other);
            a == c && Iterator::eq(b, d)
        };
        if values.handles().skip(1).all(|other| alike(route(first), other)) {
            if let Some(message) = message(values, tag, first) {
                self.check_room(&message)?;
                self.count_update(sender, object, [message.transportation]);
                self.dispatch(message, out);
            }
        } else {
            let mut parts = BTreeMap::<_, Vec<_>>::new();
            for (attribute, value) in values.iter() {
                let (manner, regions) = route(attribute);
                parts
                    .entry((manner, Vec::from_iter(regions)))
                    .or_default()
                    .push((attribute, value));
            }
            let whole = |part: &Vec<(_, _)>| message(part[..].into(), tag.clone(), part[0].0);
            let messages = Vec::from_iter(parts.values().filter_map(whole));
            messages.iter().try_for_each(|message| self.check_room(message))?;
            let transportations = messages.iter().map(|message| message.transportation);
            self.count_update(sender, object, BTreeSet::from_iter(transportations));
            messages.into_iter().for_each(|message| self.dispatch(message, out));
        }
        Ok(retraction)
    }

    pub(super) fn interact(
        &mut self,
        sender: FederateHandle,
        (class, reach): (InteractionClassHandle, Reach),
        values: ParameterValues,
        tag: Tag,
        stamp: Option<Stamp>,
        out: &mut Post<'_>,
    ) -> Result<Option<MessageRetractionHandle>> {
        let (fdd, declared) = (&*self.fdd, &self.declarations[sender]);
        let target = reach.target();
        let known_class =
            target.map(|object| Ok(self.objects.known(sender, object)?.1)).transpose()?;
        let Manner { order, transportation } =
            declared.publications.check_interaction(fdd, class, known_class, &values)?;
        // No region at all reaches nobody, as no subscription overlaps it.
        let regions = reach
            .regions()
            .map(|regions| declared.regions.for_interaction(fdd, class, regions))
            .transpose()?;
        let (time, retraction) = self.stamp(sender, stamp, order)?;
        let command = self.catalog.command(class).map(|path| (path, values.clone()));
        let (content, regions) =
            (Content::Interaction { class, target, values }, regions.map(Into::into));
        let message = Message {
            content,
            tag,
            sender,
            transportation,
            regions,
            time,
            retraction,
            whole_in: None,
        };
        self.check_room(&message)?;
        if message.regions.as_ref().is_none_or(|regions| !regions.is_empty()) {
            self.count_interaction(&message);
        }
        let reaches_the_rti = target.is_none() && ddm::overlaps(message.regions.as_deref(), None);
        self.dispatch(message, out);
        if let Some((path, values)) = command.filter(|_| reaches_the_rti) {
            self.obey(sender, (class, path), &values, out);
        }
        Ok(retraction)
    }

    /// A send that has crossed its object's removal reaches nobody. But its sender has been given a
    /// retraction handle, and may use it.
    #[inline]
    pub(super) fn absorb(
        &mut self,
        sender: FederateHandle,
        stamp: Option<Stamp>,
        outcome: Result<Option<MessageRetractionHandle>>,
    ) -> Result<Reply> {
        if let (Err(Error::ObjectInstanceNotKnown(_)), Some(stamp)) = (&outcome, stamp)
            && stamp.serial == self.time[sender].sent().checked_add(1)
        {
            let _ = self.time[sender].stamp(sender, stamp, OrderType::TimeStamp);
        }
        outcome.map(Reply::from)
    }

    #[inline]
    pub(super) fn stamp(
        &mut self,
        sender: FederateHandle,
        stamp: Option<Stamp>,
        order: OrderType,
    ) -> Result<Stamped> {
        let Some(stamp) = stamp else { return Ok((None, None)) };
        let time_type = self.time.time_type();
        let time = time_type.time(time_type.tick(stamp.time)?);
        if self.mom.acting_for == Some(sender) {
            return Ok((Some(time), self.stamp_in_name_of(sender, time, order)?));
        }
        Ok((Some(time), self.time[sender].stamp(sender, stamp, order)?))
    }
}
