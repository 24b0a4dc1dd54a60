//! Object instances and regions, a page at a time.

use rti_protocol::{admin::*, *};

use super::{Federation, classes::Class};
use crate::{Federates, objects::Object};

/// How many objects one step of a search goes through.
const SLICE: usize = 4096;

/// A search among the objects. The federation runs on between its steps, so an object may be missed
/// if others are deleted meanwhile.
#[derive(Debug)]
pub struct Search {
    class: Option<String>,
    name: String,
    window: Window,
    searched: usize,
    /// What has been found so far.
    pub found: Page<ObjectStatus>,
}

impl Search {
    /// For the objects of `class` and its subclasses that have `name` in theirs, in either case.
    pub fn new(class: Option<String>, name: &str, window: Window) -> Self {
        let found = Page { total: 0, offset: window.offset, items: Vec::new() };
        Self { class, name: name.to_lowercase(), window, searched: 0, found }
    }
}

impl Federation {
    /// Takes one step of a search, and tells whether that has completed it.
    pub fn search(&self, search: &mut Search) -> Result<bool> {
        let Search { class, name, window, searched, found } = search;
        let class = class.as_deref().map(|name| self.class_called(name)).transpose()?;
        if let Some(class @ Class::Interaction(_)) = class {
            let cause = format!("{:?} is an interaction class", class.name(&self.fdd));
            return Err(Error::NameNotFound(cause));
        }
        for (handle, object) in self.objects.after(*searched).take(SLICE) {
            if handle.registrar != FederateHandle::RTI
                && class.is_none_or(|class| Class::Object(object.class()).is_a(class, &self.fdd))
                && (name.is_empty() || object.name(handle).to_lowercase().contains(name.as_str()))
            {
                if found.total >= window.offset && found.items.len() < window.size() {
                    found.items.push(self.object_status(handle, object));
                }
                found.total += 1;
            }
        }
        *searched += SLICE;
        Ok(*searched >= self.objects.len())
    }

    fn object_status(&self, handle: ObjectInstanceHandle, object: &Object) -> ObjectStatus {
        let owners = object.owners().iter().map(|owner| Ownership {
            federate: self.name(owner.federate).to_owned(),
            attributes: self.attribute_names(owner.owned.attributes()),
        });
        let regions = self.associations.of(handle).iter().map(|association| UpdateRegion {
            handle: association.region.to_string(),
            attributes: self.attribute_names(&association.attributes),
            ranges: self.ranges(&association.extent),
        });
        ObjectStatus {
            handle: handle.to_string(),
            name: object.name(handle),
            class: Class::Object(object.class()).name(&self.fdd).to_owned(),
            owners: owners.collect(),
            known_by: object.knowers().iter().map(|it| self.name(it.0).to_owned()).collect(),
            regions: regions.collect(),
            deleted: object.is_deleted() || object.deletion().is_some(),
        }
    }

    /// The regions of one member, or of all.
    pub fn regions(&self, federate: Option<&str>, window: Window) -> Result<Page<RegionStatus>> {
        let creators = match federate {
            Some(name) => Federates::from([self.members.handle_of(name)?]),
            None => self.members.handles(),
        };
        let by_creator = creators.iter().map(|&creator| self.declarations[creator].regions.iter());
        let status = |(region, extent): (RegionHandle, Option<&Extent>)| {
            let objects = self.declarations.objects.classes_with(region).map(Class::Object);
            let interactions = self.declarations.interactions.classes_with(region);
            let classes = objects.chain(interactions.map(Class::Interaction));
            RegionStatus {
                handle: region.to_string(),
                federate: self.name(region.creator).to_owned(),
                ranges: extent.map(|extent| self.ranges(extent)).unwrap_or_default(),
                subscriptions: classes.map(|class| class.name(&self.fdd).to_owned()).collect(),
                objects: self.associations.users(region),
            }
        };
        Ok(Page {
            total: by_creator.clone().map(|regions| regions.len()).sum(),
            offset: window.offset,
            items: by_creator
                .flatten()
                .skip(window.offset)
                .take(window.size())
                .map(status)
                .collect(),
        })
    }

    pub(super) fn ranges(&self, extent: &Extent) -> Vec<DimensionRange> {
        let range = |&(dimension, RangeBounds { lower, upper })| {
            let fom::Dimension { name, upper_bound, .. } = self.fdd.dimension(dimension)?;
            Some(DimensionRange { dimension: name.clone(), lower, upper, bound: *upper_bound })
        };
        extent.ranges().iter().filter_map(range).collect()
    }
}
