//! PDUs of Open-DIS for Python, read by the FOM's datatypes.

use std::process::Command;

use serde_json::{Value, json};

use super::Model;
use crate::{
    member::{Heard, Member},
    site::Rti,
};

/// The classes and some values of what `simulator.py` sends, in order.
fn expected() -> Value {
    let id = |number| json!({"FederateIdentifier": {"SiteID": 42, "ApplicationID": 17}, "EntityNumber": number});
    let place = json!({"X": 3919999.5, "Y": 342955.25, "Z": 5002803.0});
    let speed = json!({"XVelocity": 1.0, "YVelocity": 2.0, "ZVelocity": 3.0});
    let offset = json!({"BodyXDistance": 7.0, "BodyYDistance": 8.0, "BodyZDistance": 9.0});
    let event = json!({"EventCount": 77, "IssuingObjectIdentifier": "DIS.42.17.2"});
    let noon = json!({"Hours": 499000, "TimePastTheHour": 10});
    let jet = json!({
        "EntityIdentifier": id(1), "ForceIdentifier": "Friendly",
        "EntityType": {
            "EntityKind": 1, "Domain": 2, "CountryCode": 225, "Category": 1, "Subcategory": 9,
            "Specific": 3, "Extra": 0,
        },
        "Marking": {"MarkingEncodingType": "ASCII", "MarkingData": hex::encode("VIPER-1\0\0\0\0")},
        "Spatial": {"DeadReckoningAlgorithm": "DRM_RVW", "SpatialRVW": {
            "WorldLocation": place, "IsFrozen": false, "VelocityVector": speed,
            "Orientation": {"Psi": 0.5, "Theta": -0.25, "Phi": 3.0},
            "AccelerationVector": {"XAcceleration": 4.0, "ZAcceleration": 6.0},
            "AngularVelocity": {"XAngularVelocity": 0.125, "ZAngularVelocity": 0.5},
        }},
        "DamageState": "SlightDamage", "NavigationLightsOn": true, "AfterburnerOn": true,
        "PowerPlantOn": true, "LandingLightsOn": false,
        "TailLightsOn": null, "LauncherRaised": null, "FirePowerDisabled": null,
        "HasFuelSupplyCap": true, "HasRepairCap": false,
    });
    let tank = json!({
        "Spatial": {"SpatialFPW": {"IsFrozen": true}}, "HasFuelSupplyCap": false,
        "Immobilized": true, "CamouflageType": "ForestCamouflage",
        "ArticulatedParametersArray": [{
            "ArticulatedParameterChange": 7, "PartAttachedTo": 0,
            "ParameterValue": {"ArticulatedParameterType": "ArticulatedPart", "ArticulatedParts": {
                "Class": "PrimaryTurretNumber1", "TypeMetric": "Azimuth", "Value": 0.75,
            }},
        }],
    });
    let transmitter = json!({
        "EntityIdentifier": id(1), "HostObjectIdentifier": "DIS.42.17.1", "RadioIndex": 4,
        "TransmitterOperationalStatus": "OnAndTransmitting", "RadioInputSource": "Pilot",
        "WorldLocation": place, "Frequency": 243_000_000, "TransmittedPower": 40.0,
        "RFModulationType": {"AngleModulationType": "FrequencyModulation"},
        "RFModulationSystemType": "Generic", "TimeHopInUse": true,
        "SpreadSpectrum": {"SpreadSpectrumType": "None"}, "EncryptionKeyIdentifier": 291,
        "CryptographicMode": "DiphaseEncryption", "StreamTag": 0x002A_0011_0001_0004u64.to_string(),
    });
    json!([
        ["Aircraft", jet],
        ["GroundVehicle", tank],
        ["Human", {
            "StanceCode": "UprightRunning", "PrimaryWeaponState": "FiringPosition",
            "Spatial": {"SpatialStatic": {"WorldLocation": place}},
        }],
        ["WeaponFire", {
            "FiringObjectIdentifier": "DIS.42.17.2", "TargetObjectIdentifier": "DIS.42.17.1",
            "MunitionObjectIdentifier": "", "EventIdentifier": event, "FireMissionIndex": 5,
            "FiringLocation": place, "InitialVelocityVector": speed, "QuantityFired": 2,
            "RateOfFire": 60, "WarheadType": "HighExplosive", "FuseType": "Contact",
            "MunitionType": {"EntityKind": 2, "Domain": 9}, "FireControlSolutionRange": 1500.0,
        }],
        ["MunitionDetonation", {
            "MunitionObjectIdentifier": "DIS.42.17.900", "EventIdentifier": event,
            "DetonationLocation": place, "RelativeDetonationLocation": offset,
            "FinalVelocityVector": speed, "DetonationResultCode": "EntityImpact",
        }],
        ["Collision", {
            "IssuingObjectIdentifier": "DIS.42.17.1", "CollidingObjectIdentifier": "DIS.42.17.2",
            "CollisionType": "Elastic", "IssuingObjectMass": 9000.0, "CollisionLocation": offset,
            "IssuingObjectVelocityVector": speed,
        }],
        ["RadioTransmitter", transmitter],
        ["EncodedAudioRadioSignal", {"AudioData": {
            "StreamTag": transmitter["StreamTag"], "EncodingType": "Encoding_8-bit_mu-law",
            "SampleRate": 8000, "DataLength": 40, "SampleCount": 5, "Data": hex::encode("hello"),
        }}],
        ["StartResume", {
            "OriginatingEntity": id(0), "ReceivingEntity": id(1), "RequestIdentifier": 1,
            "RealWorldTime": noon, "SimulationTime": {"Hours": 3, "TimePastTheHour": 20},
        }],
        ["StopFreeze", {
            "RealWorldTime": noon, "Reason": "Recess", "RunInternalSimulationClock": true,
            "UpdateAttributes": true, "ReflectValues": false, "RequestIdentifier": 2,
        }],
        ["Acknowledge", {"AcknowledgeFlag": "StopFreeze", "ResponseFlag": "AbleToComply"}],
        ["CreateEntity", {"ReceivingEntity": id(1), "RequestIdentifier": 4}],
        ["RemoveEntity", {"ReceivingEntity": id(1), "RequestIdentifier": 5}],
    ])
}

fn assert_contains(whole: &Value, part: &Value, path: &str) {
    match part.as_object() {
        Some(fields) => fields.iter().for_each(|(name, field)| {
            assert_contains(&whole[name], field, &format!("{path}.{name}"));
        }),
        None => assert_eq!(whole, part, "{path}"),
    }
}

#[test]
#[ignore = "needs the RPR FOM in PARTITA_MODELS, and opendis in PARTITA_PYTHON"]
fn pdus_of_opendis_arrive_as_the_right_objects_and_interactions() {
    let rti = Rti::rpr();
    let (site, mut member, model) = (rti.site(&[]), Member::join(&rti), Model::of(&rti));
    let mut python = Command::new(std::env::var("PARTITA_PYTHON").expect("PARTITA_PYTHON"));
    python.args(["-c", include_str!("simulator.py"), &site.gateway.address.port().to_string()]);
    assert!(python.status().unwrap().success());

    for (class, part) in serde_json::from_value::<Vec<(String, Value)>>(expected()).unwrap() {
        let heard = match member.hear() {
            Heard::Discovery(_, heard) if heard == class => member.hear(),
            Heard::Interaction(heard, values, tag) if heard == class => {
                Heard::Update(heard, values, tag)
            }
            other => panic!("expected {class}, not {other:?}"),
        };
        let Heard::Update(_, values, tag) = heard else { panic!("{heard:?}") };
        assert_eq!(tag, b"00C0FFEE\0");
        assert_contains(&model.decode(&class, &values), &part, &class);
    }
}
