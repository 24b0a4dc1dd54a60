//! Regions by the names of their dimensions, and the typed services that take them.

use std::ops::Range;

use rti_protocol::*;

use super::{Attribute, InteractionClass, Object, ObjectClass, binding::encoder};
use crate::federate::both;

both!(
    impl Federate {
        /// Creates a region that is ready for use, from ranges such as `&[("Coast", 0..40)]`.
        pub async fn create_region_at(
            &mut self,
            ranges: &[(&str, Range<u32>)],
        ) -> Result<RegionHandle> {
            let extent = self.extent(ranges).await?;
            let dimensions = extent.ranges().iter().map(|&(dimension, _)| dimension);
            let region = self.create_region(DimensionHandleSet::from_iter(dimensions)).await?;
            if let Err(refusal) = self.place(region, &extent).await {
                // The caller never gets its handle.
                let _ = self.delete_region(region).await;
                return Err(refusal);
            }
            Ok(region)
        }

        /// Sets some or all ranges of a region, and commits it.
        pub async fn move_region_to(
            &mut self,
            region: RegionHandle,
            ranges: &[(&str, Range<u32>)],
        ) -> Result<()> {
            let extent = self.extent(ranges).await?;
            self.place(region, &extent).await
        }

        /// Creates an object whose updates of `attributes` reach only those whose subscriptions
        /// overlap one of `regions`.
        pub async fn register_with_regions<C: ObjectClass>(
            &mut self,
            attributes: impl IntoIterator<Item = Attribute<C>>,
            regions: impl Into<RegionHandleSet>,
        ) -> Result<Object<C>> {
            let handles = self.handles::<C>().await?;
            let regions = [(handles.attributes(attributes), regions)];
            let object = self.register_object_instance_with_regions(handles.class(), regions).await?;
            self.object(object).await
        }

        /// Subscribes to attributes where their update regions overlap one of `regions`.
        pub async fn subscribe_attributes_with_regions<C: ObjectClass>(
            &mut self,
            attributes: impl IntoIterator<Item = Attribute<C>>,
            regions: impl Into<RegionHandleSet>,
        ) -> Result<()> {
            let handles = self.handles::<C>().await?;
            let regions = [(handles.attributes(attributes), regions)];
            self.subscribe_object_class_attributes_with_regions(handles.class(), regions, true).await
        }

        /// Subscribes to the interactions of a class that are sent into one of `regions`.
        pub async fn subscribe_with_regions<C: InteractionClass>(
            &mut self,
            regions: impl Into<RegionHandleSet>,
        ) -> Result<()> {
            let class = self.handles::<C>().await?.class();
            self.subscribe_interaction_class_with_regions(class, regions, true).await
        }

        /// Sends an interaction to those whose subscriptions overlap one of `regions`, with a tag,
        /// and with or without a timestamp.
        pub async fn send_with_regions<C: InteractionClass>(
            &mut self,
            interaction: &C,
            regions: impl Into<RegionHandleSet>,
            tag: impl Into<Tag>,
            time: Option<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            let (binding, writer) = encoder!(self, C);
            let class = InteractionClassHandle(binding.class);
            let values: ParameterValues = binding.encode_all(interaction, writer)?;
            match time {
                None => {
                    self.send_interaction_with_regions(class, values, regions, tag).await?;
                    Ok(None)
                }
                Some(time) => {
                    self.send_interaction_with_regions_and_time(class, values, regions, tag, time)
                        .await
                }
            }
        }
    }
);

impl crate::Federate {
    async fn extent(&mut self, ranges: &[(&str, Range<u32>)]) -> Result<Extent> {
        let mut found = Vec::new();
        for (name, range) in ranges {
            found.push((self.get_dimension_handle(*name).await?, range.clone().into()));
        }
        Ok(found.into_iter().collect())
    }

    async fn place(&mut self, region: RegionHandle, extent: &Extent) -> Result<()> {
        for &(dimension, bounds) in extent.ranges() {
            self.set_range_bounds(region, dimension, bounds).await?;
        }
        self.commit_region_modifications([region]).await
    }
}
