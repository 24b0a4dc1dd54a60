//! Who publishes and subscribes to each class.

use std::collections::{BTreeMap, BTreeSet};

use rti_protocol::{admin::*, *};

use super::Federation;
use crate::mom::Traffic;

/// A class from either tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Object(ObjectClassHandle),
    Interaction(InteractionClassHandle),
}

/// One federate's publication of a class, or subscription to it.
pub struct Declaration {
    pub federate: FederateHandle,
    pub class: Class,
    pub attributes: BTreeSet<AttributeHandle>,
}

impl Class {
    pub fn name(self, fdd: &Fdd) -> &str {
        match self {
            Self::Object(class) => fdd.object_class(class).map_or("", |it| &it.name),
            Self::Interaction(class) => fdd.interaction_class(class).map_or("", |it| &it.name),
        }
    }

    /// The last part of its name, which is enough for a sentence.
    pub fn leaf(self, fdd: &Fdd) -> &str {
        self.name(fdd).rsplit('.').next().unwrap_or_default()
    }

    /// The class and its superclasses, the root last.
    pub fn ancestry(self, fdd: &Fdd) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&class| match class {
            Self::Object(class) => fdd.object_class(class)?.parent.map(Self::Object),
            Self::Interaction(class) => fdd.interaction_class(class)?.parent.map(Self::Interaction),
        })
    }

    /// Whether it is `other` or a subclass of it.
    pub fn is_a(self, other: Self, fdd: &Fdd) -> bool {
        self.ancestry(fdd).any(|class| class == other)
    }

    pub fn all(fdd: &Fdd) -> impl Iterator<Item = Self> {
        let objects = fdd.object_classes().map(|entry| Self::Object(entry.0));
        objects.chain(fdd.interaction_classes().map(|entry| Self::Interaction(entry.0)))
    }

    pub fn sent(self, by: &Traffic) -> u64 {
        match self {
            Self::Object(it) => by.updates_sent.of(it.0),
            Self::Interaction(it) => by.interactions_sent.of(it.0) + by.directed_sent.of(it.0),
        }
    }

    /// Messages count for the class that they were sent as, whatever they were received as.
    pub fn received(self, by: &Traffic) -> u64 {
        match self {
            Self::Object(it) => by.reflections_received.of(it.0),
            Self::Interaction(it) => {
                by.interactions_received.of(it.0) + by.directed_received.of(it.0)
            }
        }
    }
}

impl Federation {
    /// The classes that are published, have objects, or are subscribed to in vain, in the FOM's order.
    pub fn flows(&self) -> Vec<Flow> {
        let (fdd, traffic) = (&*self.fdd, self.traffic());
        let (published, subscribed) = (by_class(self.publishing()), by_class(self.subscribing()));
        let served: BTreeSet<_> = published.keys().flat_map(|class| class.ancestry(fdd)).collect();
        let party = |it: &Declaration, messages, regions| Party {
            federate: self.name(it.federate).to_owned(),
            class: it.class.name(fdd).to_owned(),
            attributes: self.attribute_names(it.attributes.iter().copied()),
            regions,
            messages,
        };
        let flow = |class: Class| {
            let (kind, objects) = match class {
                Class::Object(class) => (ClassKind::Object, self.objects.count(class)),
                Class::Interaction(_) => (ClassKind::Interaction, 0),
            };
            let is_in_use = published.contains_key(&class)
                || (objects > 0 && !self.is_managed(class))
                || (subscribed.contains_key(&class) && !served.contains(&class));
            let publishers = published.get(&class).into_iter().flatten();
            let publishers = publishers.map(|it| party(it, class.sent(&traffic[&it.federate]), 0));
            // Only a federate's nearest subscription counts.
            let mut seen = BTreeSet::new();
            let subscribers = (class.ancestry(fdd).filter_map(|it| subscribed.get(&it)).flatten())
                .filter(|it| seen.insert(it.federate))
                .map(|it| {
                    party(it, class.received(&traffic[&it.federate]), self.extents(it).len())
                });
            is_in_use.then(|| Flow {
                class: class.name(fdd).to_owned(),
                kind,
                objects,
                publishers: publishers.collect(),
                subscribers: subscribers.collect(),
            })
        };
        Class::all(fdd).filter_map(flow).collect()
    }

    /// The class with this path, or the only one whose path ends so.
    pub(super) fn class_called(&self, name: &str) -> Result<Class> {
        let exactly = |path: &str| {
            let object = self.fdd.object_class_handle(path).map(Class::Object);
            object.or_else(|_| self.fdd.interaction_class_handle(path).map(Class::Interaction))
        };
        let not_found = |error: fom::NameNotFound| Error::NameNotFound(error.to_string());
        exactly(name).or_else(|_| {
            match &self.model.model().classes_called(name).map_err(not_found)?[..] {
                [path] => exactly(path).map_err(not_found),
                paths => {
                    Err(Error::NameNotFound(format!("{name:?} could be {}", paths.join(" or "))))
                }
            }
        })
    }

    /// Whether the class belongs to the MOM, and so may be sent without being published.
    pub(super) fn is_managed(&self, class: Class) -> bool {
        class.ancestry(&self.fdd).any(|class| class.leaf(&self.fdd) == "HLAmanager")
    }

    /// All publications. A directed interaction counts as its interaction class.
    pub(super) fn publishing(&self) -> impl Iterator<Item = Declaration> {
        self.members.iter().flat_map(|(federate, _)| {
            let publications = &self.declarations[federate].publications;
            let objects = publications.object_classes().map(move |(class, all)| Declaration {
                federate,
                class: Class::Object(class),
                attributes: all.attributes().collect(),
            });
            let directed = publications.directed_interactions().map(|pair| pair.0);
            let interactions =
                BTreeSet::from_iter(publications.interaction_classes().chain(directed));
            objects.chain(interactions.into_iter().map(move |class| interaction(federate, class)))
        })
    }

    /// All subscriptions, those of one federate to one class as one.
    pub(super) fn subscribing(&self) -> impl Iterator<Item = Declaration> {
        let declarations = &self.declarations;
        let (mut objects, mut interactions) = (BTreeSet::new(), BTreeSet::new());
        for (class, _) in self.fdd.object_classes() {
            objects.extend(declarations.objects.subscribers(class).map(|it| (it, class)));
            for federate in declarations.directed.subscribers(class) {
                let directed = declarations.directed.all(federate, class).flat_map(BTreeMap::keys);
                interactions.extend(directed.map(|&class| (federate, class)));
            }
        }
        for (class, _) in self.fdd.interaction_classes() {
            interactions.extend(declarations.interactions.subscribers(class).map(|it| (it, class)));
        }
        let objects = objects.into_iter().map(|(federate, class)| Declaration {
            federate,
            class: Class::Object(class),
            attributes: self.wanted(federate, class).collect(),
        });
        objects
            .chain(interactions.into_iter().map(|(federate, class)| interaction(federate, class)))
    }

    /// The attributes that `federate` subscribes to at exactly `class`, some of them repeatedly.
    pub(super) fn wanted(
        &self,
        federate: FederateHandle,
        class: ObjectClassHandle,
    ) -> impl Iterator<Item = AttributeHandle> {
        self.declarations.objects.all(federate, class).flat_map(|it| it.attributes())
    }

    /// What a subscription's regions cover.
    pub(super) fn extents(
        &self,
        of: &Declaration,
    ) -> Box<dyn ExactSizeIterator<Item = &Extent> + '_> {
        match of.class {
            Class::Object(class) => Box::new(self.declarations.objects.extents(of.federate, class)),
            Class::Interaction(class) => {
                Box::new(self.declarations.interactions.extents(of.federate, class))
            }
        }
    }
}

fn interaction(federate: FederateHandle, class: InteractionClassHandle) -> Declaration {
    Declaration { federate, class: Class::Interaction(class), attributes: BTreeSet::new() }
}

fn by_class(declarations: impl Iterator<Item = Declaration>) -> BTreeMap<Class, Vec<Declaration>> {
    let mut grouped = BTreeMap::<_, Vec<_>>::new();
    declarations.for_each(|it| grouped.entry(it.class).or_default().push(it));
    grouped
}
