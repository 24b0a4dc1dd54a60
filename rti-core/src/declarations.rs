//! What each member publishes and subscribes to, and the regions it has to do that with.

use std::{collections::BTreeMap, sync::Arc};

use rti_protocol::{
    rules::{ByAttribute, Publications, Regions},
    *,
};
use serde::{Deserialize, Serialize};

use crate::{ByFederate, subscriptions::Subscriptions};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declarations {
    members: ByFederate<Declared>,
    /// A subscription is never empty: a class is subscribed to exactly when it has an entry.
    pub objects: Subscriptions<ObjectClassHandle, ByAttribute<Interest>>,
    pub interactions: Subscriptions<InteractionClassHandle, Interest>,
    /// By the class of the target. Each interaction class has whether it is wanted universally.
    pub directed: Subscriptions<ObjectClassHandle, BTreeMap<InteractionClassHandle, bool>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declared {
    pub publications: Publications,
    pub regions: Regions,
}

/// How something is subscribed to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interest {
    /// Whether publishers are advised of it.
    pub active: bool,
    pub rate: Rate,
}

/// How often a subscriber wants best-effort updates. Faster rates compare as greater.
#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Rate {
    Limited { hertz: f64, name: Arc<str> },
    Full,
}

/// What a federate's subscriptions to a class want of the default region: each attribute, with its
/// fastest active rate. `None` if it does not subscribe to the class at all.
pub type DefaultInterest = Option<BTreeMap<AttributeHandle, Option<Rate>>>;

impl Rate {
    pub fn named(fdd: &Fdd, name: &str) -> Result<Self> {
        Ok(rules::update_rate(fdd, name)?
            .map_or(Self::Full, |hertz| Self::Limited { hertz, name: name.into() }))
    }

    pub fn faster<'a>(&'a self, other: &'a Self) -> &'a Self {
        if other > self { other } else { self }
    }
}

impl Declarations {
    pub fn joined(&mut self, federate: FederateHandle) {
        let declared =
            Declared { publications: Publications::default(), regions: Regions::new(federate) };
        self.members.insert(federate, declared);
    }

    pub fn left(&mut self, federate: FederateHandle) {
        self.members.shift_remove(&federate);
    }

    pub fn unsubscribe_all(&mut self, federate: FederateHandle) {
        self.objects.left(federate);
        self.interactions.left(federate);
        self.directed.left(federate);
    }

    /// The class that `federate` would discover an object of `class` as.
    pub fn discovery_class(
        &self,
        fdd: &Fdd,
        federate: FederateHandle,
        class: ObjectClassHandle,
    ) -> Option<ObjectClassHandle> {
        fdd.object_class_ancestry(class).find(|&class| self.objects.is_subscribed(federate, class))
    }

    pub fn default_interest(
        &self,
        federate: FederateHandle,
        class: ObjectClassHandle,
    ) -> DefaultInterest {
        let mut wanted = BTreeMap::new();
        self.objects.matching(federate, class, None, |subscription| {
            for (attribute, Interest { active, rate }) in subscription.iter() {
                let fastest: &mut Option<Rate> = wanted.entry(attribute).or_default();
                if *active && fastest.as_ref() < Some(rate) {
                    *fastest = Some(rate.clone());
                }
            }
        });
        self.objects.is_subscribed(federate, class).then_some(wanted)
    }

    /// Gives the subscriptions with `region` its committed ranges. Returns those to object classes,
    /// each with its old and its new extent.
    pub fn move_region(
        &mut self,
        fdd: &Fdd,
        region: RegionHandle,
    ) -> Vec<(ObjectClassHandle, [Extent; 2])> {
        let Ok(extent) = self.members[&region.creator].regions.extent(region) else {
            return Vec::new();
        };
        self.interactions.move_region(fdd, region, |class| {
            extent.completed(fdd, &fdd.interaction_class_dimensions(class))
        });
        self.objects.move_region(fdd, region, |class| {
            extent.completed(fdd, &fdd.object_class_dimensions(class))
        })
    }
}

impl std::ops::Index<FederateHandle> for Declarations {
    type Output = Declared;

    fn index(&self, federate: FederateHandle) -> &Declared {
        &self.members[&federate]
    }
}

impl std::ops::IndexMut<FederateHandle> for Declarations {
    fn index_mut(&mut self, federate: FederateHandle) -> &mut Declared {
        &mut self.members[&federate]
    }
}
