//! Why a federate hears nothing of a class.
//!
//! The questions follow a message on its way: is it declared on both sides, is there something to
//! send it about, do the regions meet, has it been sent, is it held, is it read.

use std::collections::BTreeSet;

use rti_protocol::{
    admin::{ReasonKind::*, *},
    *,
};

use super::{
    Connections, Federation, SAMPLE,
    classes::{Class, Declaration},
    wording::{counted, list},
};
use crate::{
    Federates,
    message::{Content, Message},
    objects::Object,
};

/// The question, and the declarations that bear on it.
struct Inquiry<'a> {
    federation: &'a Federation,
    listener: FederateHandle,
    /// The listener's name.
    name: &'a str,
    class: Class,
    /// The class's short name.
    leaf: &'a str,
    /// The listener's subscriptions, to any class.
    subscriptions: Vec<Declaration>,
    /// The others' publications of the class and its subclasses.
    offers: Vec<Declaration>,
    /// Those who have made them.
    publishers: Federates,
    /// How many messages those have sent, and how many the listener has been given.
    sent: u64,
    received: u64,
}

impl Federation {
    /// What keeps messages of `class` and its subclasses from `federate`.
    pub fn silence(
        &self,
        federate: &str,
        class: &str,
        connections: &Connections,
    ) -> Result<Silence> {
        let inquiry =
            Inquiry::new(self, self.members.handle_of(federate)?, self.class_called(class)?);
        let mut reasons =
            Vec::from_iter(inquiry.unsubscribed().into_iter().chain(inquiry.unpublished()));
        let late = Vec::from_iter(
            inquiry.held(connections).into_iter().chain(inquiry.unread(connections)),
        );
        if reasons.is_empty() && !self.is_managed(inquiry.class) {
            reasons.extend(
                inquiry.unmatched().or_else(|| inquiry.unsent().filter(|_| late.is_empty())),
            );
        }
        reasons.extend(late);
        let class = inquiry.class.name(&self.fdd).to_owned();
        Ok(Silence { federate: federate.to_owned(), class, received: inquiry.received, reasons })
    }
}

impl<'a> Inquiry<'a> {
    fn new(federation: &'a Federation, listener: FederateHandle, class: Class) -> Self {
        let (fdd, traffic) = (&*federation.fdd, federation.traffic());
        let offers = federation
            .publishing()
            .filter(|it| it.federate != listener && it.class.is_a(class, fdd));
        let offers = Vec::from_iter(offers);
        let mut publishers: Federates = offers.iter().map(|offer| offer.federate).collect();
        publishers.dedup();
        let classes = Class::all(fdd).filter(|it| it.is_a(class, fdd));
        Self {
            federation,
            listener,
            name: federation.name(listener),
            class,
            leaf: class.leaf(fdd),
            subscriptions: federation.subscribing().filter(|it| it.federate == listener).collect(),
            sent: offers.iter().map(|offer| offer.class.sent(&traffic[&offer.federate])).sum(),
            received: classes.map(|class| class.received(&traffic[&listener])).sum(),
            offers,
            publishers,
        }
    }

    fn reason(
        &self,
        kind: ReasonKind,
        blockers: &[FederateHandle],
        explanation: String,
    ) -> Option<Reason> {
        Some(Reason { kind, blocked_by: self.federation.names(blockers), explanation })
    }

    /// The listener's nearest subscription to `class` or a superclass.
    fn subscription(&self, class: Class) -> Option<&Declaration> {
        let mut ancestry = class.ancestry(&self.federation.fdd);
        ancestry.find_map(|class| self.subscriptions.iter().find(|it| it.class == class))
    }

    fn unsubscribed(&self) -> Option<Reason> {
        let Self { name, leaf, federation: Federation { fdd, .. }, .. } = self;
        if self.subscription(self.class).is_some() {
            return None;
        }
        let mut text = format!("{name} does not subscribe to {leaf} or to a superclass");
        if let Some(below) = self.subscriptions.iter().find(|it| it.class.is_a(self.class, fdd)) {
            text += &format!(", only to its subclass {}", below.class.leaf(fdd));
        }
        self.reason(NotSubscribed, &[self.listener], text)
    }

    fn unpublished(&self) -> Option<Reason> {
        let Self { federation, name, leaf, .. } = self;
        let fdd = &*federation.fdd;
        if !self.offers.is_empty() || federation.is_managed(self.class) {
            return None;
        }
        if federation.publishing().any(|it| it.class.is_a(self.class, fdd)) {
            let text = format!("only {name} itself publishes {leaf}, and no federate hears itself");
            return self.reason(NotPublished, &[], text);
        }
        let text = format!("nobody publishes {leaf} or a subclass");
        let is_above =
            |it: &Declaration| it.federate != self.listener && self.class.is_a(it.class, fdd);
        let Some(Declaration { federate, class, .. }) = federation.publishing().find(is_above)
        else {
            return self.reason(NotPublished, &[], text);
        };
        let (other, above) = (federation.name(federate), class.leaf(fdd));
        self.reason(
            NotPublished,
            &[federate],
            format!("{text}; {other} publishes only its superclass {above}"),
        )
    }

    /// Both sides have declared the class. Why would nothing that is sent match?
    fn unmatched(&self) -> Option<Reason> {
        match self.class {
            Class::Object(class) => self.other_attributes().or_else(|| self.out_of_scope(class)),
            Class::Interaction(_) => self.sent_elsewhere(),
        }
    }

    fn other_attributes(&self) -> Option<Reason> {
        let mut example = None;
        for offer in &self.offers {
            let wanted = self.subscription(offer.class)?;
            if !offer.attributes.is_disjoint(&wanted.attributes) {
                return None;
            }
            example.get_or_insert((offer, wanted));
        }
        let (Self { federation, name, .. }, (offer, wanted)) = (self, example?);
        let [offered, wanted] = [offer, wanted].map(|Declaration { class, attributes, .. }| {
            // The privilege to delete is published without being asked for.
            let shown =
                |&it: &_| it != AttributeHandle::PRIVILEGE_TO_DELETE || attributes.len() == 1;
            let names = federation.attribute_names(attributes.iter().copied().filter(shown));
            format!("{} of {}", list(&names), class.leaf(&federation.fdd))
        });
        let other = federation.name(offer.federate);
        let text = format!("{name} subscribes to {wanted}, but {other} publishes only {offered}");
        self.reason(AttributesDiffer, &self.publishers, text)
    }

    /// Says why no object of `class` has an attribute in scope, if none has.
    fn out_of_scope(&self, class: ObjectClassHandle) -> Option<Reason> {
        let Self { federation, listener, .. } = *self;
        let objects = |known| {
            let all = federation
                .subtree(class)
                .into_iter()
                .flat_map(|it| federation.objects.of_class(it));
            all.map(|handle| (handle, &federation.objects[handle])).filter(move |(_, object)| {
                !object.is_deleted() && object.known_class(listener).is_some() == known
            })
        };
        let (mut owners, mut missed, mut unowned) = (BTreeSet::new(), None, None);
        // Only a known object can be in scope, so those come first.
        for (handle, object) in objects(true).chain(objects(false)).take(SAMPLE) {
            let class = object.known_class(listener).or_else(|| self.discovery_class(object))?;
            let mut in_scope = false;
            federation.each_in_scope(listener, class, handle, |_, _| in_scope = true);
            if in_scope {
                return None;
            }
            federation.each_source(handle, object, |owner, sent, in_group| {
                if owner != listener && federation.wanted(listener, class).any(in_group) {
                    owners.insert(owner);
                    missed.get_or_insert_with(|| (owner, handle, class, sent.map(<[_]>::to_vec)));
                }
            });
            if handle.registrar != listener {
                unowned.get_or_insert((handle, class));
            }
        }
        let Some((owner, handle, class, sent)) = missed else { return self.unowned(unowned) };
        let text = format!(
            "the regions do not overlap: {} subscribes in {}, but {} updates {} in {}",
            self.name,
            self.places(federation.declarations.objects.extents(listener, class)),
            federation.name(owner),
            federation.objects[handle].name(handle),
            self.places(sent.iter().flatten()),
        );
        self.reason(RegionsDisjoint, &Vec::from_iter([listener].into_iter().chain(owners)), text)
    }

    fn discovery_class(&self, object: &Object) -> Option<ObjectClassHandle> {
        let Federation { declarations, fdd, .. } = self.federation;
        declarations.discovery_class(fdd, self.listener, object.class())
    }

    /// No other federate owns what the listener wants. `example` is an object of theirs, if there is
    /// one, with the class that the listener has for it.
    fn unowned(
        &self,
        example: Option<(ObjectInstanceHandle, ObjectClassHandle)>,
    ) -> Option<Reason> {
        let Self { federation, listener, name, leaf, .. } = *self;
        let Some((handle, class)) = example else {
            let publish = federation.who(&self.publishers, "publishes", "publish");
            let text =
                format!("{publish} {leaf}, but there is no object of it for {name} to discover");
            return self.reason(NoObjects, &self.publishers, text);
        };
        let object = &federation.objects[handle];
        if self.discovery_class(object) != Some(class) {
            let (object, known) = (object.name(handle), Class::Object(class).leaf(&federation.fdd));
            let text = format!(
                "{name} discovered {object} as {known}, so only its subscription to {known} counts for that object"
            );
            return self.reason(NotSubscribed, &[listener], text);
        }
        let wanted =
            federation.attribute_names(BTreeSet::from_iter(federation.wanted(listener, class)));
        let text = format!(
            "no other federate owns {} of {}; a federate owns what it published before it registered the object, and what it has acquired",
            list(&wanted),
            object.name(handle),
        );
        self.reason(NotOwned, &self.publishers, text)
    }

    /// Interactions leave no trace of their regions, so this goes by the ones that the senders have.
    fn sent_elsewhere(&self) -> Option<Reason> {
        let Self { federation, listener, name, .. } = *self;
        let Federation { fdd, declarations, .. } = federation;
        let mut example = None;
        for offer in self.offers.iter().filter(|_| self.sent == 0 || self.sent > self.received) {
            let Class::Interaction(class) = offer.class else { return None };
            let (regions, dimensions) =
                (&declarations[offer.federate].regions, fdd.interaction_class_dimensions(class));
            let usable = regions
                .iter()
                .take(SAMPLE)
                .filter_map(|it| regions.extent_for(fdd, it.0, &dimensions).ok());
            let (sent, mut is_heard) = (Vec::from_iter(usable), false);
            for class in fdd.interaction_class_ancestry(class) {
                let footprint = (!sent.is_empty()).then_some(&sent[..]);
                declarations.interactions.matching(listener, class, footprint, |_| is_heard = true);
            }
            if is_heard || sent.is_empty() {
                return None;
            }
            example.get_or_insert((offer, sent));
        }
        let (offer, sent) = example?;
        let text = format!(
            "the regions do not overlap: {name} subscribes in {}, but {} has regions only in {}",
            self.places(federation.extents(self.subscription(offer.class)?)),
            federation.name(offer.federate),
            self.places(sent.iter()),
        );
        self.reason(RegionsDisjoint, &[&[listener][..], &self.publishers].concat(), text)
    }

    /// "(X 0..10, Y 5..9) and (X 50..60, Y 5..9)"
    fn places<'e>(&self, extents: impl Iterator<Item = &'e Extent>) -> String {
        let place = |extent| {
            let ranges =
                Vec::from_iter(self.federation.ranges(extent).iter().map(ToString::to_string));
            format!("({})", ranges.join(", "))
        };
        match &Vec::from_iter(extents.take(SAMPLE).map(place))[..] {
            [] => "the default region".into(),
            places => list(places),
        }
    }

    /// Nothing is in the way. Has anything been sent that could have come?
    fn unsent(&self) -> Option<Reason> {
        let Self { federation, name, leaf, publishers, .. } = self;
        let have = federation.who(publishers, "has", "have");
        match (self.sent, self.received) {
            (0, _) => {
                self.reason(NothingSent, publishers, format!("{have} sent no message of {leaf}"))
            }
            (sent, 0) => {
                let text = format!(
                    "{have} sent {} of {leaf}, but none that {name} subscribed to at the time; the RTI keeps nothing for later",
                    counted(sent, "message")
                );
                self.reason(NothingMatched, publishers, text)
            }
            _ => None,
        }
    }

    fn held(&self, connections: &Connections) -> Option<Reason> {
        let Self { federation, listener, name, leaf, .. } = *self;
        let (queue, clock) = (&federation.time[listener].queue, federation.time[listener].clock());
        let class_of = |message: &Message| match message.content {
            Content::Update { object, .. } => {
                Some(Class::Object(federation.objects.get(object)?.class()))
            }
            Content::Interaction { class, .. } => Some(Class::Interaction(class)),
            Content::Removal { .. } => None,
        };
        let is_asked_about =
            |it: &&Message| class_of(it).is_some_and(|it| it.is_a(self.class, &federation.fdd));
        let held = Vec::from_iter(queue.iter().take(SAMPLE).filter(is_asked_about));
        let until = match held.first()?.retraction {
            _ if federation.time[listener].is_frozen() => "is through its save or restore".into(),
            Some(first) => format!("advances to time {}", federation.logical(first.time)),
            None => "asks to advance or enables asynchronous delivery".into(),
        };
        let at_least = if queue.len() > SAMPLE { "at least " } else { "" };
        let (count, are) =
            (counted(held.len() as u64, "message"), if held.len() == 1 { "is" } else { "are" });
        let text = format!("{at_least}{count} of {leaf} {are} held until {name} {until}");
        let holds = |wait: &Wait| {
            use WaitKind::*;
            match federation.time[listener].is_frozen() {
                true => matches!(wait.kind, Save | Restore),
                false => {
                    matches!(wait.kind, Time | Hold) && wait.waiting.iter().any(|it| it == name)
                }
            }
        };
        match federation.waits(connections).into_iter().find(holds) {
            Some(Wait { blocked_by, explanation, .. }) => Some(Reason {
                kind: Held,
                blocked_by,
                explanation: format!("{text}; {explanation}"),
            }),
            None => {
                let now = federation.logical(clock.time());
                self.reason(
                    Held,
                    &[listener],
                    format!("{text}; it stands at {now} and has asked for no advance"),
                )
            }
        }
    }

    fn unread(&self, connections: &Connections) -> Option<Reason> {
        let Self { federation, listener, name, .. } = *self;
        let text = match federation.link(listener, connections) {
            Link::Up => return None,
            Link::Dropped => format!("the connection of {name} has dropped"),
            Link::Congested => format!(
                "{}; best-effort data for it is dropped",
                federation.backlog(listener, connections)
            ),
        };
        self.reason(NotReading, &[listener], text)
    }
}
