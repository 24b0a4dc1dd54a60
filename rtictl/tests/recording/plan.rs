//! The positions route reckons a `Spatial` on.

use std::time::Instant;

use federate_sdk::{encoding::Encoding, reckoning::*, *};

use crate::{Daemon, Federate, PATIENCE, harbour::NAME, looking::get};

/// It has the layout of the RPR FOM's alternative for algorithm 2.
const FOM: &str = r#"<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <objects><objectClass><name>HLAobjectRoot</name><objectClass><name>Jet</name>
    <attribute><name>Spatial</name><dataType>Line</dataType>
      <transportation>HLAreliable</transportation><order>TimeStamp</order></attribute>
    <attribute><name>Fuel</name><dataType>HLAoctet</dataType>
      <transportation>HLAreliable</transportation><order>Receive</order></attribute>
  </objectClass></objectClass></objects>
  <dataTypes><arrayDataTypes>
    <arrayData><name>Point</name><dataType>HLAfloat64BE</dataType>
      <cardinality>3</cardinality><encoding>HLAfixedArray</encoding></arrayData>
    <arrayData><name>Singles</name><dataType>HLAfloat32BE</dataType>
      <cardinality>7</cardinality><encoding>HLAfixedArray</encoding></arrayData>
  </arrayDataTypes><fixedRecordDataTypes>
    <fixedRecordData><name>Line</name><encoding>HLAfixedRecord</encoding>
      <field><name>Algorithm</name><dataType>HLAoctet</dataType></field>
      <field><name>WorldLocation</name><dataType>Point</dataType></field>
      <field><name>Rest</name><dataType>Singles</dataType></field>
    </fixedRecordData>
  </fixedRecordDataTypes></dataTypes>
</objectModel>"#;

struct Flight {
    pilot: Federate,
    daemon: Daemon,
    jet: ObjectInstanceHandle,
    spatial: AttributeHandle,
    fuel: AttributeHandle,
}

impl Flight {
    fn new() -> Result<Self> {
        let daemon = Daemon::empty();
        let mut pilot = Federate::connect(daemon.listen)?;
        let spec = FederationSpec::new(NAME).module(FomModule::new("Jet.xml", FOM));
        pilot.create_or_join(&spec, "pilot", "crew")?;
        let class = pilot.get_object_class_handle("Jet")?;
        let spatial = pilot.get_attribute_handle(class, "Spatial")?;
        let fuel = pilot.get_attribute_handle(class, "Fuel")?;
        pilot.publish_object_class_attributes(class, [spatial, fuel])?;
        let jet = pilot.register_object_instance(class)?;
        // Values are kept from the first look on.
        get(&daemon, "positions", "");
        Ok(Self { pilot, daemon, jet, spatial, fuel })
    }

    /// Up from the ground, at 1 m/s.
    fn climb(&self, is_frozen: bool) -> [(AttributeHandle, Vec<u8>); 1] {
        let position = Geodetic::default().to_geocentric().into();
        let (algorithm, velocity) = (Algorithm::Fpw, [1.0, 0.0, 0.0]);
        let spatial = Spatial { algorithm, is_frozen, position, velocity, ..Spatial::default() };
        [(self.spatial, Spatial::to_bytes(&spatial).unwrap())]
    }

    fn height(&mut self) -> Result<f64> {
        self.pilot.flush()?;
        Ok(get(&self.daemon, "positions", "")["entities"][0]["z"].as_f64().unwrap())
    }
}

#[test]
fn an_entity_flies_on_by_the_wall_clock_unless_it_is_frozen() -> Result<()> {
    let (mut flight, start) = (Flight::new()?, Instant::now());
    flight.pilot.update_attribute_values(flight.jet, flight.climb(false), "")?;
    while flight.height()? < 0.2 {
        assert!(start.elapsed() < PATIENCE);
    }
    flight.pilot.update_attribute_values(flight.jet, [(flight.fuel, vec![7])], "")?;
    let height = flight.height()?;
    assert!((0.2..start.elapsed().as_secs_f64()).contains(&height), "{height}");

    flight.pilot.update_attribute_values(flight.jet, flight.climb(true), "")?;
    assert!(flight.height()?.abs() < 1e-6);
    Ok(())
}

#[test]
fn with_a_timestamp_it_flies_on_as_its_owner_advances_but_not_for_ever() -> Result<()> {
    let mut flight = Flight::new()?;
    flight.pilot.become_regulating(1.0, PATIENCE)?;
    flight.pilot.update_attribute_values_with_time(flight.jet, flight.climb(false), "", 10.0)?;
    for (time, height) in [(5.0, -5.0), (17.0, 7.0), (1000.0, 30.0)] {
        flight.pilot.advance_to(time, PATIENCE)?;
        assert!((flight.height()? - height).abs() < 1e-6, "at {time}");
    }
    Ok(())
}
