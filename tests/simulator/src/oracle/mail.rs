//! A message reaches those whose subscriptions match it: once, no later than it is due, and unless
//! it is best-effort, without fail. Its tag tells which one it is.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use rti_protocol::*;

use super::Ledger;
use crate::{
    record::Record,
    view::{Footprint, Space, View},
};

/// An interaction, a deletion, or one attribute of an update.
#[derive(Debug)]
struct Item {
    number: u64,
    sender: FederateHandle,
    content: Content,
    footprint: Footprint,
    /// The message's timestamp and handle, if any of it went in timestamp order.
    ordered: Option<(f64, MessageRetractionHandle)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Content {
    Attribute(ObjectInstanceHandle, AttributeHandle),
    Interaction(InteractionClassHandle),
    Directed(ObjectInstanceHandle, InteractionClassHandle),
    Removal(ObjectInstanceHandle),
}

/// What may still reach one federate.
#[derive(Clone, Default)]
pub struct Mailbox {
    held: Vec<Held>,
    /// The number of each sender's latest reliable receive-order message.
    latest: BTreeMap<FederateHandle, u64>,
    received: BTreeSet<MessageRetractionHandle>,
    retracted: BTreeSet<MessageRetractionHandle>,
    /// The objects that somebody has deleted, for whatever time.
    deleted: BTreeSet<ObjectInstanceHandle>,
    /// The retractions that the federate must hear of.
    to_retract: BTreeSet<MessageRetractionHandle>,
}

#[derive(Clone)]
struct Held {
    item: Rc<Item>,
    /// Its timestamp, if the federate is to get it in timestamp order.
    at: Option<f64>,
    /// It must arrive if the federate wants it when it is due.
    owed: bool,
}

impl Item {
    /// The form in which the federate would get this now.
    fn form(&self, view: &View) -> Option<Content> {
        self.form_if(view, true)
    }

    /// A deletion ends ownership ahead of its removal, so the federate may not be `still_owning`.
    fn form_if(&self, view: &View, still_owning: bool) -> Option<Content> {
        let model = &view.model;
        match self.content {
            Content::Attribute(object, attribute) => {
                let class = view.objects.get(&object)?.class;
                view.hearing(class, attribute, &self.footprint).next().map(|_| self.content)
            }
            Content::Interaction(class) => model
                .interaction_lineage(class)
                .find(|&class| view.hears_interaction(class, &self.footprint))
                .map(Content::Interaction),
            Content::Directed(object, class) => {
                let known = view.objects.get(&object)?;
                let wanted = |&class: &InteractionClassHandle| {
                    let universal = view.declared.directed.get(&(known.class, class));
                    universal.is_some_and(|&universal| {
                        universal || (still_owning && !known.owned.is_empty())
                    })
                };
                model
                    .interaction_lineage(class)
                    .find(wanted)
                    .map(|it| Content::Directed(object, it))
            }
            Content::Removal(object) => view.objects.get(&object).map(|_| self.content),
        }
    }

    /// Counts what matching this against the federate's regions puts to the test.
    fn count_match(&self, view: &View, record: &mut Record) {
        let regions = match self.content {
            _ if self.footprint.is_none() => 0,
            Content::Interaction(class) => view.declared.to_interaction(class).count(),
            Content::Attribute(object, attribute) => view
                .objects
                .get(&object)
                .map_or(0, |known| view.declared.to_attribute(known.class, attribute).count()),
            _ => 0,
        };
        match (regions, self.form(view).is_some()) {
            (0, _) => {}
            (..=9, true) => record.count("region match"),
            (..=9, false) => record.count("region miss"),
            (_, true) => record.count("region match among many"),
            (_, false) => record.count("region miss among many"),
        }
    }
}

impl Ledger {
    /// If `call` sends a message, puts it in everybody else's mailbox.
    pub(super) fn post(
        &mut self,
        sender: FederateHandle,
        call: &ObjectCall,
        reply: &Reply,
        record: &mut Record,
    ) {
        let &Reply::Retraction(retraction) = reply else { return };
        let view = &self.members[&sender].view;
        let model = view.model.clone();
        let (tag, parts) = parts(view, call);
        let ordered = retraction.map(|it| (model.time_type.time(it.time).as_f64(), it));
        for (content, footprint) in parts {
            let certain = match content {
                Content::Attribute(object, attribute) => {
                    attribute != model.lossy.0
                        && (self.is_live(object) || self.is_doomed_by(object, sender))
                }
                Content::Interaction(class) => class != model.lossy.1,
                Content::Directed(object, _) | Content::Removal(object) => self.is_live(object),
            };
            let item = Rc::new(Item { number: number(tag), sender, content, footprint, ordered });
            for member in self.members.values_mut().filter(|it| it.view.handle != sender) {
                let view = &member.view;
                let at = ordered.map(|it| it.0).filter(|_| view.time.is_constrained());
                if let Some(time) = at {
                    assert!(!view.time.has_passed(time), "{} is past {time} already", view.handle);
                }
                item.count_match(view, record);
                let owed = certain && item.form(view).is_some();
                member.mailbox.held.push(Held { item: item.clone(), at, owed });
            }
        }
    }
}

fn parts<'a>(sender: &View, call: &'a ObjectCall) -> (&'a Tag, Vec<(Content, Footprint)>) {
    match *call {
        ObjectCall::UpdateAttributeValues { object, ref values, ref tag, .. } => {
            let part = |it| (Content::Attribute(object, it), sender.footprint(object, it));
            (tag, values.handles().map(part).collect())
        }
        ObjectCall::SendInteraction { class, ref reach, ref tag, .. } => {
            let available = sender.model.interaction_dimensions(class);
            let space = |region| sender.regions.space(Some(region), available);
            let part = match *reach {
                Reach::Everywhere => (Content::Interaction(class), None),
                Reach::Regions(ref regions) => {
                    (Content::Interaction(class), Some(regions.iter().map(space).collect()))
                }
                Reach::Object(object) => (Content::Directed(object, class), None),
            };
            (tag, vec![part])
        }
        ObjectCall::DeleteObjectInstance { object, ref tag, .. } => {
            (tag, vec![(Content::Removal(object), None)])
        }
        _ => unreachable!("{} gives no retraction handle", call.name()),
    }
}

fn number(tag: &Tag) -> u64 {
    str::from_utf8(tag).ok().and_then(|text| text.parse().ok()).expect("a tag is a number")
}

impl Mailbox {
    pub fn note_deletion(&mut self, object: ObjectInstanceHandle) {
        self.deleted.insert(object);
    }

    pub fn retract(&mut self, message: MessageRetractionHandle) {
        self.retracted.insert(message);
        self.to_retract.extend(self.received.take(&message));
        // The part of an update that went in receive order may still come.
        let of_it = |held: &&mut Held| held.item.ordered.is_some_and(|it| it.1 == message);
        self.held.iter_mut().filter(of_it).for_each(|held| held.owed = false);
    }

    /// What a federate stops wanting may be dropped for good.
    pub fn reconsider(&mut self, view: &View, call: &Call) {
        use {ObjectCall::*, RegionCall::*};
        if let Call::Subscribe(_)
        | Call::Publish(_)
        | Call::Ownership(_)
        | Call::Region(CommitRegionModifications { .. })
        | Call::Object(LocalDeleteObjectInstance { .. } | DeleteObjectInstance { .. }) = call
        {
            self.held.iter_mut().for_each(|it| it.owed = it.owed && it.item.form(view).is_some());
        }
    }

    pub fn check(&mut self, view: &View, callback: &Callback, record: &mut Record) {
        use Callback::*;
        let federate = view.handle;
        if let Some(message) = super::message(callback).and_then(|it| it.1.timestamp?.retraction) {
            assert!(!self.retracted.contains(&message), "{federate} gets a retracted message");
            self.received.insert(message);
            record.count("message sent in timestamp order");
        }
        match *callback {
            ReflectAttributeValues { object, ref values, ref tag, ref delivery } => {
                let mut arrive =
                    |it| self.arrive(view, Content::Attribute(object, it), tag, delivery);
                values.handles().for_each(&mut arrive);
            }
            ReceiveInteraction { class, ref tag, ref delivery, .. } => {
                self.arrive(view, Content::Interaction(class), tag, delivery)
            }
            ReceiveDirectedInteraction { class, object, ref tag, ref delivery, .. } => {
                self.arrive(view, Content::Directed(object, class), tag, delivery)
            }
            // Resignations and late discoveries bring removals too, so one need not be held here.
            RemoveObjectInstance { object, .. } => self.write_off(object),
            DiscoverObjectInstance { object, .. } => self.write_off(object),
            RequestRetraction { message } => {
                assert!(self.to_retract.remove(&message), "{federate} has nothing to retract");
            }
            TimeAdvanceGrant { time } | TimeRegulationEnabled { time } => {
                self.close(view, |held| held.at.is_some_and(|at| time >= at) || held.at.is_none())
            }
            FlushQueueGrant { .. } => self.close(view, |_| true),
            _ => {}
        }
    }

    fn arrive(&mut self, view: &View, form: Content, tag: &Tag, delivery: &Delivery) {
        let (federate, number) = (view.handle, number(tag));
        let fits = |Held { item, .. }: &Held| {
            item.number == number
                && item
                    .form_if(view, !self.is_deleted(item))
                    .into_iter()
                    .chain(item.form(view))
                    .any(|it| it == form)
        };
        let Some(index) = self.held.iter().position(fits) else {
            panic!("{federate} gets {form:?} of message {number}: unwanted, twice or late")
        };
        let Held { item, at, .. } = self.held.remove(index);
        assert_eq!(delivery.producer, item.sender, "message {number} has another sender");
        if let Some(conveyed) = &delivery.sent_regions {
            let conveyed = conveyed.iter().map(|extent| Space::of(&view.model, extent));
            let sent = BTreeSet::from_iter(item.footprint.iter().flatten().copied());
            assert_eq!(sent, conveyed.collect(), "message {number} conveys other regions");
        }
        match delivery.timestamp.filter(|timestamp| timestamp.retraction.is_some()) {
            Some(Timestamp { time, received_order, retraction }) => {
                assert_eq!(Some(time.as_f64()).zip(retraction), item.ordered);
                let ordered = at.is_some() && view.time.is_constrained();
                assert_eq!(received_order == OrderType::TimeStamp, ordered, "order of {number}");
            }
            None if delivery.transportation == TransportationTypeHandle::RELIABLE => {
                let latest = self.latest.insert(item.sender, number);
                assert!(latest <= Some(number), "{federate} gets {number} after {latest:?}");
            }
            None => {}
        }
    }

    fn is_deleted(&self, item: &Item) -> bool {
        matches!(item.content, Content::Directed(object, _) if self.deleted.contains(&object))
    }

    /// The federate owes nothing to an earlier acquaintance with the object.
    fn write_off(&mut self, gone: ObjectInstanceHandle) {
        for held in &mut self.held {
            if let Content::Attribute(object, _)
            | Content::Directed(object, _)
            | Content::Removal(object) = held.item.content
            {
                held.owed &= object != gone;
            }
        }
    }

    pub fn check_nothing_due(&mut self, view: &View) {
        if view.is_paused() {
            return;
        }
        assert!(self.to_retract.is_empty(), "{} misses {:?}", view.handle, self.to_retract);
        if view.time.takes_receive_order() {
            self.close(view, |held| held.at.is_none() || !view.time.is_constrained());
        }
    }

    /// It is too late for the items that are `due`.
    fn close(&mut self, view: &View, due: impl Fn(&Held) -> bool) {
        for Held { item, owed, .. } in Vec::from_iter(self.held.extract_if(.., |held| due(held))) {
            let lost = owed && item.form_if(view, !self.is_deleted(&item)).is_some();
            assert!(!lost, "{} never got {item:?}", view.handle);
        }
    }
}
