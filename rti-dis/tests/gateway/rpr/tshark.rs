//! Values written by the FOM's datatypes, and the gateway's PDUs as Wireshark reads them.

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use super::Model;
use crate::{
    member::{Member, RADIO},
    site::Rti,
};

/// A class, the object's name if it is one, its values, and the fields of its PDU as `name=value`.
/// A field that occurs several times has commas between its values.
type Case = (&'static str, Option<&'static str>, Value, &'static str);

fn cases() -> Vec<Case> {
    let id = |number| json!({"FederateIdentifier": {"SiteID": 42, "ApplicationID": 17}, "EntityNumber": number});
    let kind = |kind, domain| {
        json!({
            "EntityKind": kind, "Domain": domain, "CountryCode": 225, "Category": 1,
            "Subcategory": 2, "Specific": 3, "Extra": 4,
        })
    };
    let place = json!({"X": 3919999.5, "Y": 342955.25, "Z": 5002803.0});
    let speed = json!({"XVelocity": 1, "YVelocity": 2, "ZVelocity": 3});
    let offset = json!({"BodyXDistance": 7, "BodyYDistance": 8, "BodyZDistance": 9});
    let orientation = json!({"Psi": 0.5, "Theta": -0.25, "Phi": 3});
    let event = json!({"EventCount": 77, "IssuingObjectIdentifier": "Tank"});
    let time = json!({"Hours": 2, "TimePastTheHour": 0x8000_0000u32});
    let tank = json!({
        "EntityIdentifier": id(2), "EntityType": kind(1, 1), "ForceIdentifier": "Opposing",
        "Marking": {"MarkingEncodingType": "ASCII", "MarkingData": hex::encode("T-72*\0\0\0\0\0\0")},
        "Spatial": {"DeadReckoningAlgorithm": "DRM_RVW", "SpatialRVW": {
            "WorldLocation": place, "IsFrozen": true, "Orientation": orientation,
            "VelocityVector": speed,
            "AccelerationVector": {"XAcceleration": 4, "YAcceleration": 5, "ZAcceleration": 6},
            "AngularVelocity": {"XAngularVelocity": 0, "YAngularVelocity": 0, "ZAngularVelocity": 0.5},
        }},
        "DamageState": "ModerateDamage", "CamouflageType": "WinterCamouflage", "HeadLightsOn": true,
        "HatchState": "PrimaryHatchIsOpen", "RampDeployed": true, "HasRecoveryCap": true,
        "ArticulatedParametersArray": [{
            "ArticulatedParameterChange": 7, "PartAttachedTo": 0,
            "ParameterValue": {"ArticulatedParameterType": "ArticulatedPart", "ArticulatedParts": {
                "Class": "PrimaryTurretNumber1", "TypeMetric": "Azimuth", "Value": 0.75,
            }},
        }],
    });
    let soldier = json!({
        "EntityIdentifier": id(3), "EntityType": kind(3, 1), "StanceCode": "UprightRunning",
        "Spatial": {"DeadReckoningAlgorithm": "Static", "SpatialStatic": {
            "WorldLocation": place, "IsFrozen": false, "Orientation": orientation,
        }},
        "ComplianceState": "Surrender", "SecondaryWeaponState": "Stowed", "IsConcealed": true,
    });
    let radio = json!({
        "HostObjectIdentifier": "Tank", "RadioIndex": 4, "StreamTag": 1234, "WorldLocation": place,
        "TransmitterOperationalStatus": "OnAndTransmitting", "Frequency": 30_000_000,
        "TransmittedPower": 40, "RelativePosition": offset, "RFModulationSystemType": 6,
        "RFModulationType": {"MajorModulationType": "Angle", "AngleModulationType": 2},
        "SpreadSpectrum": {"SpreadSpectrumType": "SINCGARSFrequencyHop", "SINCGARSModulation": {
            "FHNetID": 11, "HopSetID": 12, "LockoutSetID": 13, "TransmissionSecurityKey": 14,
            "FHSynchronizationTimeOffset": 15,
        }},
        "EncryptionKeyIdentifier": 291, "CryptographicMode": "DiphaseEncryption",
        "AntennaPatternData": [{"AntennaPatternType": "Beam", "BeamAntenna": {
            "BeamOrientation": orientation, "BeamAzimuthBeamwidth": 1, "BeamElevationBeamwidth": 2,
            "ReferenceSystem": "EntityCoordinates", "Ez": 3, "Ex": 4, "BeamPhaseAngle": 5,
        }}],
    });
    let fire = json!({
        "FiringObjectIdentifier": "Tank", "TargetObjectIdentifier": "DIS.8.9.10",
        "EventIdentifier": event, "FiringLocation": place, "InitialVelocityVector": speed,
        "MunitionType": kind(2, 9), "WarheadType": "HighExplosive", "FuseType": 1100,
        "QuantityFired": 2, "RateOfFire": 60, "FireControlSolutionRange": 1500, "FireMissionIndex": 5,
    });
    let detonation = json!({
        "FiringObjectIdentifier": "Tank", "TargetObjectIdentifier": "Soldier",
        "EventIdentifier": event, "DetonationLocation": place, "FinalVelocityVector": speed,
        "DetonationResultCode": "GroundImpact", "MunitionType": kind(2, 9), "WarheadType": 1000,
    });
    let collision = json!({
        "IssuingObjectIdentifier": "Tank", "CollidingObjectIdentifier": "Soldier",
        "EventIdentifier": event, "CollisionType": "Elastic", "IssuingObjectMass": 9000,
        "CollisionLocation": offset, "IssuingObjectVelocityVector": speed,
    });
    let audio = json!({"AudioData": {
        "StreamTag": 1234, "EncodingType": 1, "SampleRate": 8000, "DataLength": 40,
        "SampleCount": 5, "Data": hex::encode("hello"),
    }});
    let request = |number: u32, mut more: Value| {
        more["OriginatingEntity"] = id(0);
        more["ReceivingEntity"] = id(2);
        more["RequestIdentifier"] = number.into();
        more
    };
    vec![
        (
            "BaseEntity.PhysicalEntity.Platform.GroundVehicle",
            Some("Tank"),
            tank,
            "pdu_type=1 pdu_length=160 entity_id_site=42 entity_id_application=17 \
             entity_id_entity=2 force_id=2 entityKind=1,1 country=225,225 entity_marking=T-72* \
             entity_location.x=3919999.5 entity_orientation.theta=-0.25 entity_linear_velocity.z=3 \
             entity_linear_acceleration.y=5 entity_angular_velocity.z=0.5 capabilities=4 \
             appearance.landform.damage=2 appearance.landform.paint_scheme=1 \
             appearance.landform.camouflage_type=1 appearance.landform.head_lights=1 \
             appearance.landform.tail_lights=0 appearance.landform.hatch=4 \
             appearance.landform.ramp=1 appearance.landform.frozen_status=1 \
             num_articulation_params=1 vp.change=7 vp.artic_param_type=4107",
        ),
        (
            "BaseEntity.PhysicalEntity.Lifeform.Human",
            Some("Soldier"),
            soldier,
            "pdu_type=1 appearance.lifeform.Lifeform_state=3 appearance.lifeform.compliance=2 \
             appearance.lifeform.Weapon_2=1 appearance.lifeform.concealed_stationary=1",
        ),
        (
            RADIO,
            Some("Radio"),
            radio,
            "pdu_type=25 pdu_length=160 entity_id_entity=2 radio.radio_id=4 radio.transmit_state=2 \
             antenna_location.y=342955.25 rel_antenna_location.z=9 radio.frequency=30000000 \
             transmit_power=40 radio.mod_type.frequency_hopping=1 radio.mod_type.time_hopping=0 \
             radio.mod_type.major=3 radio.mod_type.system=6 radio.encryption_key.id=291 \
             radio.encryption_key.mode=1 radio.mod_param.cctt_cingars.fh_nw_id=11 \
             radio.mod_param.cctt_cingars.fh_lo_set_id=13 \
             radio.mod_param.cctt_cingars.fh_securit_key=14 \
             radio.mod_param.cctt_cingars.fh_sync_offset=15 radio.antenna_pattern_type=1 \
             radio.antenna_pattern_length=40",
        ),
        (
            "RadioSignal.EncodedAudioRadioSignal",
            None,
            audio,
            "pdu_type=26 pdu_length=40 entity_id_entity=2 radio.radio_id=4 radio.encoding_class=0 \
             radio.sample_rate=8000 radio.data_length=40 radio.num_of_samples=5 \
             radio.signal_data=68656c6c6f000000",
        ),
        (
            "WeaponFire",
            None,
            fire,
            "pdu_type=2 entity_id_site=42,8,0 entity_id_entity=2,10,0 site=42 event_number=77 \
             fire.mission_index=5 fire.location.z=5002803 warhead=1000 fuse=1100 quality=2 rate=60 \
             linear_velocity.y=2 range=1500",
        ),
        (
            "MunitionDetonation",
            None,
            detonation,
            "pdu_type=3 entity_id_entity=2,3,0 event_number=77 linear_velocity.x=1 warhead=1000 \
             detonation.result=3",
        ),
        (
            "Collision",
            None,
            collision,
            "pdu_type=4 entity_id_entity=2,3 event_number=77 collision.type=1 collision.mass=9000 \
             collision.location.y=8",
        ),
        (
            "CreateEntity",
            None,
            request(1, json!({})),
            "pdu_type=11 entity_id_entity=0,2 request_id=1",
        ),
        ("RemoveEntity", None, request(2, json!({})), "pdu_type=12 request_id=2"),
        (
            "StartResume",
            None,
            request(3, json!({"RealWorldTime": time, "SimulationTime": time})),
            "pdu_type=13 request_id=3",
        ),
        (
            "StopFreeze",
            None,
            request(4, json!({"Reason": "Termination", "ReflectValues": true})),
            "pdu_type=14 request_id=4 reason=2 frozen_behavior=4",
        ),
        (
            "Acknowledge",
            None,
            request(5, json!({"AcknowledgeFlag": "StartResume", "ResponseFlag": "UnableToComply"})),
            "pdu_type=15 request_id=5 acknowledge_flag=3 response_flag=2",
        ),
    ]
}

/// What every PDU has, besides its own fields.
const HEADER: &str = "proto_ver=7 exer_id=1";

fn fields(case: &Case) -> impl Iterator<Item = (String, &'static str)> {
    let fields = HEADER.split(' ').chain(case.3.split(' ')).map(|it| it.split_once('=').unwrap());
    let fields = fields.map(|(name, value)| (format!("dis.{name}"), value));
    fields.chain([("_ws.malformed".into(), "")])
}

#[test]
#[ignore = "needs the RPR FOM in PARTITA_MODELS, and tshark with the right to capture"]
fn wireshark_reads_every_type_of_pdu_that_the_gateway_sends() {
    let (rti, cases) = (Rti::rpr(), cases());
    let (site, mut member, model) = (rti.site(&[]), Member::join(&rti), Model::of(&rti));
    let port = site.socket.local_addr().unwrap().port();
    let columns = BTreeSet::from_iter(cases.iter().flat_map(fields).map(|(name, _)| name));

    let mut tshark = Command::new("tshark");
    tshark.args([
        "-n",
        "-i",
        "lo",
        "-f",
        &format!("udp and dst host 127.0.0.1 and dst port {port}"),
    ]);
    tshark.args(["-d", &format!("udp.port=={port},dis"), "-c", &cases.len().to_string()]);
    tshark.args(["-a", "duration:60", "-T", "fields"]);
    tshark.args(columns.iter().flat_map(|name| ["-e", name]));
    let mut tshark = tshark.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("tshark");
    let mut log = BufReader::new(tshark.stderr.take().unwrap()).lines().map(Result::unwrap);
    let before = Vec::from_iter(log.by_ref().take_while(|line| !line.contains("Capture started")));

    for (class, name, values, _) in &cases {
        let values = model.encode(class, values);
        match name {
            Some(name) => {
                let object = member.register(class, name);
                member.update(object, &values, "");
            }
            None => member.send(class, &values, ""),
        }
    }
    let output = String::from_utf8(tshark.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(output.lines().count(), cases.len(), "{before:?}");
    let mut wrong = Vec::new();
    for (case, row) in cases.iter().zip(output.lines()) {
        for (name, expected) in fields(case) {
            let (_, read) = columns.iter().zip(row.split('\t')).find(|it| *it.0 == name).unwrap();
            if read != expected {
                wrong.push(format!("{}: {name} is {read:?}, not {expected:?}", case.0));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
