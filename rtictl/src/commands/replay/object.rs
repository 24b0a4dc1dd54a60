//! An object in a replay: who sends each attribute, how, and where to.

use std::{collections::HashMap, rc::Rc};

use anyhow::Result;
use federate_sdk::{blocking::Federate, *};
use rti_protocol::tap::Ranges;

use super::{cast::Role, translation::Translation};

pub type Manner = (OrderType, TransportationTypeHandle);

pub struct Object {
    pub handle: ObjectInstanceHandle,
    pub class: ObjectClassHandle,
    /// The owner of all attributes that are not in `attributes`.
    pub registrar: Role,
    pub attributes: HashMap<AttributeHandle, Attribute>,
    /// The latest timestamp that it was updated with in timestamp order.
    pub latest: Option<LogicalTime>,
    pub is_deleted: bool,
}

pub struct Attribute {
    pub owner: Role,
    /// `None` while it is the FOM's.
    pub manner: Option<Manner>,
    pub placement: Option<Rc<Placement>>,
}

/// Regions that some attributes share.
pub struct Placement {
    ranges: Vec<Ranges>,
    regions: RegionHandleSet,
}

impl Object {
    pub fn owner_of(&self, attribute: AttributeHandle) -> Role {
        self.attributes.get(&attribute).map_or(self.registrar, |it| it.owner)
    }

    pub fn attribute(&mut self, handle: AttributeHandle) -> &mut Attribute {
        let unused = Attribute { owner: self.registrar, manner: None, placement: None };
        self.attributes.entry(handle).or_insert(unused)
    }

    /// Has these attributes go to regions with these ranges, or to the default region.
    pub fn place(
        &mut self,
        owner: &mut Federate,
        attributes: &AttributeHandleSet,
        ranges: Option<&[Ranges]>,
        names: Translation<'_>,
    ) -> Result<()> {
        // Attributes go in one message only if they have the very same regions.
        let first = attributes.iter().next().and_then(|it| self.attribute(it).placement.clone());
        let is_with_first = |it| {
            self.attribute(it).placement.as_ref().map(Rc::as_ptr) == first.as_ref().map(Rc::as_ptr)
        };
        if attributes.iter().all(is_with_first) && first.as_ref().map(|it| &*it.ranges) == ranges {
            return Ok(());
        }
        drop(first);
        let mut new = None;
        if let Some(ranges) = ranges {
            let regions = create_regions(owner, ranges, names)?;
            owner.associate_regions_for_updates(
                self.handle,
                [(attributes.clone(), regions.clone())],
            )?;
            new = Some(Rc::new(Placement { ranges: ranges.to_vec(), regions }));
        }
        for attribute in attributes {
            let old = std::mem::replace(&mut self.attribute(attribute).placement, new.clone());
            let Some(old) = old else { continue };
            owner.unassociate_regions_for_updates(
                self.handle,
                [([attribute], old.regions.clone())],
            )?;
            let unused = Rc::into_inner(old).map(|old| old.regions);
            unused.iter().flatten().try_for_each(|region| owner.delete_region(region))?;
        }
        Ok(())
    }
}

pub fn create_regions(
    creator: &mut Federate,
    all: &[Ranges],
    names: Translation<'_>,
) -> Result<RegionHandleSet> {
    let create = |ranges: &Ranges| {
        let ranges = ranges.iter().map(|&(it, bounds)| Ok((names.dimension(it)?, bounds)));
        let ranges = ranges.collect::<Result<Ranges>>()?;
        let region = creator.create_region(HandleSet::from_iter(ranges.iter().map(|it| it.0)))?;
        ranges.iter().try_for_each(|&(it, bounds)| creator.set_range_bounds(region, it, bounds))?;
        creator.commit_region_modifications([region])?;
        Ok(region)
    };
    all.iter().map(create).collect()
}
