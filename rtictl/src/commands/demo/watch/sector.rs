//! A square of the airspace as a region, where the object model has the dimensions for one.

use anyhow::Result;
use federate_sdk::{DimensionHandle, RegionHandle, blocking::Federate};

use super::super::airspace::Vector;

/// The radar's coordinate on both dimensions, which count kilometres.
const MIDDLE: f64 = 70.0;

#[derive(Clone, Copy)]
pub struct Sector {
    pub region: RegionHandle,
    dimensions: [DimensionHandle; 2],
    /// From the centre to a side, in metres.
    reach: f64,
}

impl Sector {
    pub fn around(federate: &mut Federate, centre: Vector, reach: f64) -> Result<Option<Self>> {
        let [Ok(east), Ok(north)] = ["East", "North"].map(|it| federate.get_dimension_handle(it))
        else {
            return Ok(None);
        };
        let dimensions = [east, north];
        let sector = Self { region: federate.create_region(dimensions)?, dimensions, reach };
        sector.move_to(federate, centre)?;
        Ok(Some(sector))
    }

    pub fn move_to(&self, federate: &mut Federate, centre: Vector) -> Result<()> {
        for (dimension, at) in self.dimensions.into_iter().zip(centre.to_array()) {
            let cell = |metres: f64| (MIDDLE + metres / 1000.0) as u32;
            let range = cell(at - self.reach)..cell(at + self.reach) + 1;
            federate.set_range_bounds(self.region, dimension, range)?;
        }
        Ok(federate.commit_region_modifications([self.region])?)
    }
}
