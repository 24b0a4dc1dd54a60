//! A few seconds' worth of seeds.

use rti_simulator::{Tally, simulate};

/// What the runs must reach, and how often at least, for their passing to mean anything.
const REACHED: &[(&str, u64)] = &[
    ("TimeAdvanceGrant", 1000),
    ("FlushQueueGrant", 100),
    ("message sent in timestamp order", 1000),
    ("GALT compared", 500),
    ("RequestRetraction", 50),
    ("common time reached", 30),
    ("DiscoverObjectInstance", 500),
    ("ReflectAttributeValues", 1000),
    ("RemoveObjectInstance", 200),
    ("ReceiveDirectedInteraction", 100),
    ("AttributeOwnershipAcquisitionNotification", 200),
    ("AttributeOwnershipUnavailable", 100),
    ("ConfirmDivestiture", 50),
    ("region match", 200),
    ("region miss", 30),
    ("region match among many", 100),
    ("region miss among many", 15),
    ("AttributesOutOfScope", 50),
    ("scope compared", 1000),
    ("relevance compared", 1000),
    ("FederationSynchronized", 50),
    ("FederationSaved", 30),
    ("FederationNotSaved", 10),
    ("FederationRestored", 10),
    ("input compared after a restore", 1000),
    ("input compared after a checkpoint", 1000),
    ("call crossing a callback", 2000),
    ("send crossing a removal", 5),
    ("verdict compared", 200),
    ("join", 100),
    ("ResignFederationExecution", 5),
    ("FederateResigned", 5),
    ("repeated run", 1),
];

#[test]
fn random_federates_break_no_rule() {
    let mut total = Tally::default();
    for seed in 0..32 {
        total += simulate(seed, 8000, 60).unwrap_or_else(|failure| panic!("\n{failure}"));
    }
    for &(what, least) in REACHED {
        assert!(total.of(what) >= least, "too few of {what:?}:\n{total}");
    }
}
