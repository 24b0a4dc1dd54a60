//! Turning updates and interactions into messages.

use std::collections::{BTreeMap, BTreeSet};

use rti_protocol::{rules::Manner, *};
use smallvec::SmallVec;

use super::Federation;
use crate::{
    message::{Content, Message},
    outbox::Post,
};

/// A message's time as receivers see it, and its retraction handle if it goes in timestamp order.
pub type Stamped = (Option<LogicalTime>, Option<MessageRetractionHandle>);

/// How an attribute travels: its manner, and which of its object's associations it has.
type Route = (Manner, SmallVec<[usize; 2]>);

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
        if let Some((stamp, deletion)) = stamp.zip(found.deletion())
            && deletion.sender == sender
        {
            self.time[sender].clock().check_not_after(stamp.time, deletion.time)?;
        }
        let (time, retraction) = self.stamp(sender, stamp, order)?;

        let associations = self.associations.of(object);
        let route = |attribute| -> Option<Route> {
            let mut manner = *owned.get(attribute)?;
            if retraction.is_none() {
                manner.order = OrderType::Receive;
            }
            let applies = |&index: &usize| {
                associations[index].region.creator == sender
                    && associations[index].attributes.contains(attribute)
            };
            Some((manner, (0..associations.len()).filter(applies).collect()))
        };
        let message = |values, tag, (Manner { order, transportation }, regions): Route| Message {
            content: Content::Update { object, values },
            regions: (!regions.is_empty())
                .then(|| regions.iter().map(|&index| associations[index].extent.clone()).collect()),
            retraction: retraction.filter(|_| order == OrderType::TimeStamp),
            tag,
            sender,
            transportation,
            time,
        };

        // An update is split only where its attributes travel differently.
        let mut routes = values.handles().filter_map(route);
        let Some(first) = routes.next() else {
            drop(routes);
            self.count_update(sender, object, []);
            return Ok(retraction);
        };
        if { routes }.all(|route| route == first) {
            let message = message(values, tag, first);
            self.count_update(sender, object, [message.transportation]);
            self.dispatch(message, out);
        } else {
            let mut parts = BTreeMap::<_, Vec<_>>::new();
            for (attribute, value) in values.iter() {
                route(attribute)
                    .into_iter()
                    .for_each(|route| parts.entry(route).or_default().push((attribute, value)));
            }
            let messages: Vec<_> = parts
                .into_iter()
                .map(|(route, part)| message(part.into(), tag.clone(), route))
                .collect();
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
        let message = Message { content, tag, sender, transportation, regions, time, retraction };
        self.count_interaction(&message);
        let reaches_anybody = message.regions.as_ref().is_none_or(|regions| !regions.is_empty());
        self.dispatch(message, out);
        if let Some((path, values)) = command.filter(|_| reaches_anybody && target.is_none()) {
            self.obey(sender, (class, path), &values, out);
        }
        Ok(retraction)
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
