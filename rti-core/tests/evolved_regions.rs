//! How a new region differs between the editions.

use rti_core::{Applicant, Federation, Identity, Outbox, Settings, Storage, create_model};
use rti_protocol::{RegionCall::*, *};

const MODEL: &str = "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2010'><dimensions>
    <dimension><name>X</name><upperBound>100</upperBound></dimension>
    <dimension><name>Y</name><upperBound>7</upperBound></dimension>
    </dimensions><interactions><interactionClass><name>HLAinteractionRoot</name>
    <interactionClass><name>Blast</name>
    <dimensions><dimension>X</dimension><dimension>Y</dimension></dimensions>
    </interactionClass></interactionClass></interactions></objectModel>";

struct Unheard;

impl Outbox for Unheard {
    fn broadcast(&mut self, _: &[FederateHandle], _: &Callback) {}
    fn notify(&mut self, _: &[FederateHandle], _: &Notice) {}
    fn rebind(&mut self, _: &[(FederateHandle, FederateHandle)]) {}
    fn storage(&mut self, _: Storage) {}
}

/// The only member of a federation, which has just created a region.
struct Creator {
    federation: Federation,
    federate: FederateHandle,
    blast: InteractionClassHandle,
    dimensions: [DimensionHandle; 2],
    region: RegionHandle,
}

impl Creator {
    fn new(edition: Edition) -> Result<Self> {
        let module =
            FomModule { name: "model.xml".into(), content: MODEL.into(), form: ModuleForm::Text };
        let model = create_model(&[module], None)?;
        let blast = model.fdd().interaction_class_handle("Blast").unwrap();
        let dimensions = ["X", "Y"].map(|name| model.fdd().dimension_handle(name).unwrap());
        let mut federation =
            Federation::new(Identity::default(), model, TimeType::default(), Settings::default());
        let (name, federate_type, host) = Default::default();
        let applicant = Applicant { name, federate_type, host, modules: Vec::new(), edition };
        let federate = federation.join(applicant, &mut Unheard)?.membership.federate;
        let create = CreateRegion { dimensions: dimensions.into(), serial: NEXT_SERIAL };
        let region = federation.call(federate, create.into(), &mut Unheard)?.try_into()?;
        Ok(Self { federation, federate, blast, dimensions, region })
    }

    fn call(&mut self, call: impl Into<Call>) -> Result<Reply> {
        self.federation.call(self.federate, call.into(), &mut Unheard)
    }

    fn ranges(&mut self) -> Result<[RangeBounds; 2]> {
        let region = self.region;
        let [x, y] =
            self.dimensions.map(|dimension| self.call(GetRangeBounds { region, dimension }));
        Ok([x?.try_into()?, y?.try_into()?])
    }

    fn subscribe(&mut self) -> Result<Reply> {
        let (class, regions) = (self.blast, [self.region].into());
        self.call(SubscribeCall::SubscribeInteractionClassWithRegions {
            class,
            regions,
            active: true,
        })
    }
}

#[test]
fn a_2010_federates_new_region_spans_its_dimensions_until_a_commit_narrows_it() -> Result<()> {
    let mut it = Creator::new(Edition::Evolved)?;
    let (region, [dimension, _]) = (it.region, it.dimensions);
    it.subscribe()?;
    it.call(SetRangeBounds { region, dimension, bounds: (5..44).into() })?;
    assert_eq!(it.ranges()?, [(0..100).into(), (0..7).into()]);
    it.call(CommitRegionModifications { regions: [region].into() })?;
    assert_eq!(it.ranges()?, [(5..44).into(), (0..7).into()]);
    Ok(())
}

#[test]
fn a_later_federates_new_region_is_only_a_template() -> Result<()> {
    let mut it = Creator::new(Edition::Hla4)?;
    assert!(matches!(it.subscribe(), Err(Error::InvalidRegion(_))));
    assert!(matches!(it.ranges(), Err(Error::InvalidRegion(_))));
    Ok(())
}
