//! The calls about regions and their association with attributes.

use rti_protocol::{rules::check_attributes, *};
use smallvec::SmallVec;

use super::Federation;
use crate::{
    ddm::{self, Association},
    outbox::Post,
};

impl Federation {
    pub(super) fn region_call(
        &mut self,
        federate: FederateHandle,
        call: RegionCall,
        out: &mut Post<'_>,
    ) -> Result<Reply> {
        use RegionCall::*;
        let edition = self.edition(federate);
        let (fdd, own) = (&*self.fdd, &mut self.declarations[federate].regions);
        match call {
            CreateRegion { dimensions, serial } => {
                let serial = if serial == NEXT_SERIAL { own.next_serial() } else { serial };
                let region = own.create(fdd, &dimensions, serial)?;
                // Some RTIs of that edition start a region so, and their programs rely on it.
                if edition == Edition::Evolved {
                    own.span_all(fdd, region);
                }
                return Ok(region.into());
            }
            GetDimensionHandleSet { region } => return Ok(own.dimensions(region)?.into()),
            GetRangeBounds { region, dimension } => {
                return Ok(own.range(region, dimension)?.into());
            }
            SetRangeBounds { region, dimension, bounds } => {
                own.set_range(fdd, region, dimension, bounds)?
            }
            CommitRegionModifications { regions } => {
                own.commit(&regions)?;
                self.move_regions(federate, &regions, out);
            }
            DeleteRegion { region } => {
                own.check(region)?;
                let declared = &mut self.declarations;
                if self.associations.uses(region)
                    || declared.objects.uses(region)
                    || declared.interactions.uses(region)
                {
                    let cause = format!("unassociate and unsubscribe region {region} first");
                    return Err(Error::RegionInUseForUpdateOrSubscription(cause));
                }
                declared[federate].regions.delete(region);
            }
            AssociateRegionsForUpdates { object, regions } => {
                let (found, class) = self.objects.known(federate, object)?;
                let uses = own.for_attributes(fdd, class, &regions)?;
                if !found.is_deleted() {
                    self.associate(object, class, uses);
                    self.review(object, None, out);
                }
            }
            UnassociateRegionsForUpdates { object, regions } => {
                check_attributes(
                    fdd,
                    self.objects.known(federate, object)?.1,
                    regions.attributes(),
                )?;
                regions.regions().try_for_each(|region| own.check(region))?;
                self.associations.retain(object, |region, attribute| {
                    !regions
                        .0
                        .iter()
                        .any(|pair| pair.0.contains(attribute) && pair.1.contains(region))
                });
                self.review(object, None, out);
            }
        }
        Ok(Reply::Done(()))
    }

    pub(super) fn associate(
        &mut self,
        object: ObjectInstanceHandle,
        known_class: ObjectClassHandle,
        uses: Vec<(RegionHandle, Extent, &AttributeHandleSet)>,
    ) {
        for (region, extent, attributes) in uses {
            let (attributes, registered_class) = (attributes.clone(), self.objects[object].class());
            self.associations.add(
                object,
                Association {
                    region,
                    attributes,
                    extent,
                    known_class,
                    registered_class,
                    indexed: false,
                },
            );
        }
    }

    /// Moves every use of the regions before reviewing anything, so that nobody is advised of a
    /// state in between.
    fn move_regions(
        &mut self,
        federate: FederateHandle,
        regions: &RegionHandleSet,
        out: &mut Post<'_>,
    ) {
        let (mut moved, mut swept) = (SmallVec::<_, 4>::new(), Vec::new());
        for region in regions {
            let fdd = &*self.fdd;
            swept.extend(self.declarations.move_region(fdd, region));
            if let Ok(extent) = self.declarations[federate].regions.extent(region) {
                let extent_for = |class| extent.completed(fdd, &fdd.object_class_dimensions(class));
                self.associations.move_region(region, extent_for, &mut moved);
            }
        }
        moved.sort_unstable();
        moved.dedup();
        moved.into_iter().for_each(|object| self.review(object, None, out));

        let swept = swept.iter().map(|(class, extents)| (*class, &extents[..]));
        self.review_swept(federate, swept, out);
    }

    /// Reviews for `federate` the objects that its regions have gained or lost. Each region comes with
    /// a class, and with its one extent or its old and new ones.
    pub(super) fn review_swept<'a>(
        &mut self,
        federate: FederateHandle,
        places: impl Iterator<Item = (ObjectClassHandle, &'a [Extent])>,
        out: &mut Post<'_>,
    ) {
        let mut near = Vec::new();
        for (subscribed, extents) in places {
            for class in self.subtree(subscribed) {
                self.associations.swept(&self.fdd, class, extents, &mut near);
            }
        }
        near.sort_unstable();
        near.dedup();
        near.into_iter().for_each(|object| self.review(object, Some(federate), out));
    }

    pub(super) fn request_with_regions(
        &mut self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        regions: &AttributeRegions,
        tag: &Tag,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let asked =
            self.declarations[federate].regions.for_attributes(&self.fdd, class, regions)?;
        for object in self.objects_under(class) {
            let mut wanted = Vec::new();
            self.each_source(object, &self.objects[object], |_, sent, in_group| {
                let overlapping =
                    asked.iter().filter(|(_, extent, _)| ddm::overlaps(sent, Some(extent)));
                wanted.extend(
                    overlapping.flat_map(|asked| asked.2).filter(|&attribute| in_group(attribute)),
                );
            });
            self.ask_owners(Some(federate), object, &wanted.into(), tag, out);
        }
        Ok(())
    }
}
