//! Seeded random values and damaged bytes.

use fastrand::Rng;
use fom::encoding::Encoding;

use crate::types::Medley;
use crate::{FOM, arbitrary, layout, round_trip};

#[test]
fn values_of_every_datatype_come_back_as_they_went() {
    FOM.model().datatypes.keys().for_each(|name| round_trip::check(&layout(name), 100));
}

#[test]
fn derived_types_and_layouts_agree_on_good_bytes_and_on_bad() {
    let layout = layout("Medley");
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let mut bytes = layout.to_bytes(&arbitrary::value(&layout, rng)).unwrap();
        let derived = Medley::from_bytes(&bytes).unwrap();
        assert_eq!(Medley::to_bytes(&derived).unwrap(), bytes, "seed {seed}");

        let place = rng.usize(..bytes.len());
        if rng.bool() {
            bytes[place] = rng.u8(..)
        } else {
            bytes.truncate(place)
        }
        let derived = Medley::from_bytes(&bytes).map_err(|error| error.offset());
        let dynamic = layout.from_bytes(&bytes).map_err(|error| error.offset());
        assert_eq!(derived.err(), dynamic.err(), "seed {seed}");
    }
}
