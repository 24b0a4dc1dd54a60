//! Our encoding, held against the protocol's published list of messages.
//!
//! Messages are built here from that list alone, with a value of its own in every field. Each must
//! decode to the right service with each value in a field of the right type or name, and encode to the
//! same bytes again.

use bytes::BytesMut;
use prost::encoding;
use serde_json::Value;

use super::{session::envelope, *};

fn catalogue() -> Value {
    let folder = std::env::var_os("PARTITA_FEDPRO").expect("PARTITA_FEDPRO is set");
    let text = std::fs::read(std::path::Path::new(&folder).join("messages.json")).unwrap();
    serde_json::from_slice(&text).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], |list| list)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn number_of(message: &Value) -> u16 {
    message["number"].as_u64().unwrap() as u16
}

/// Builds one message, and notes what must show in its decoded form.
struct Sample<'a> {
    catalogue: &'a Value,
    /// Which value of each enumeration and which form of a module to use.
    round: usize,
    serial: u32,
    shows: Vec<String>,
    enumerators: Vec<String>,
}

impl<'a> Sample<'a> {
    fn new(catalogue: &'a Value, round: usize) -> Self {
        Self { catalogue, round, serial: 9000, shows: Vec::new(), enumerators: Vec::new() }
    }

    fn message(&mut self, fields: &[Value]) -> Vec<u8> {
        let mut out = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let count = match field[3].as_str() {
                Some("oneof") => usize::from(index == self.round % fields.len()),
                Some(_) => 2,
                None => 1,
            };
            let number = field[0].as_u64().unwrap() as u32;
            (0..count).for_each(|_| self.field(number, text(&field[1]), text(&field[2]), &mut out));
        }
        out
    }

    fn field(&mut self, number: u32, name: &str, kind: &str, out: &mut Vec<u8>) {
        self.serial += 1;
        let serial = self.serial;
        let words =
            |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
        let wrapped = |data: Vec<u8>| [&[0x0a, data.len() as u8][..], &data].concat();
        let (bytes, shows) = match kind {
            "bool" => return encoding::bool::encode(number, &true, out),
            "double" => return encoding::double::encode(number, &serial.into(), out),
            "uint32" => return encoding::uint32::encode(number, &serial, out),
            "string" if name == "logicalTimeImplementationName" => {
                ("HLAinteger64Time".into(), None)
            }
            "string" => (name.into(), Some(shown_as(name))),
            "bytes" => (name.into(), None),
            "LogicalTime" | "LogicalTimeInterval" => {
                let field = if name == "optimisticTime" { "optimistic_time: " } else { "" };
                let shows = format!("{field}Float64({serial}.0)");
                (wrapped(f64::from(serial).to_be_bytes().into()), Some(shows))
            }
            "TransportationTypeHandle" => {
                (wrapped(words(&[serial])), Some(format!("{kind}({serial})")))
            }
            "ObjectInstanceHandle" | "RegionHandle" | "MessageRetractionHandle" => {
                let federate = if kind == "RegionHandle" { "creator" } else { "registrar" };
                let shows = format!("{kind} {{ {federate}: FederateHandle(1), serial: {serial} }}");
                (wrapped(words(&[8, 1, serial])), (!kind.starts_with("Message")).then_some(shows))
            }
            _ if kind.ends_with("Handle") => {
                (wrapped(words(&[4, serial])), Some(format!("{kind}({serial})")))
            }
            _ => match self.catalogue["enums"][kind].as_object() {
                None => (self.message(list(&self.catalogue["types"][kind])), None),
                // A message with a retraction handle was sent in timestamp order.
                Some(_) if name == "sentOrderType" => {
                    return encoding::uint32::encode(number, &1, out);
                }
                Some(values) => {
                    let (name, value) = values.iter().nth(self.round % values.len()).unwrap();
                    self.enumerators.push(name.replace('_', ""));
                    let value = value.as_u64().filter(|&value| value > 0);
                    return value.iter().for_each(|it| encoding::uint64::encode(number, it, out));
                }
            },
        };
        self.shows.extend(shows);
        encoding::bytes::encode(number, &bytes, out);
    }

    #[track_caller]
    fn assert_shown_in(&self, decoded: &impl std::fmt::Debug) {
        let shown = format!("{decoded:?}").replace("Some(\"", "\"");
        for expected in &self.shows {
            assert!(shown.contains(expected), "{shown} lacks {expected}");
        }
        for name in &self.enumerators {
            let mut words = shown.split(|it: char| !it.is_alphabetic()).filter(|it| it.len() > 5);
            assert!(words.any(|it| name.contains(&it.to_uppercase())), "{shown} lacks {name}");
        }
    }
}

/// Where a message has several strings, each must be in the right field.
fn shown_as(name: &str) -> String {
    match name {
        "federateName" => format!("name: {name:?}"),
        "federateType" => format!("federate_type: {name:?}"),
        "federationName" => format!("federation: {name:?}"),
        _ => format!("{name:?}"),
    }
}

fn encoded(encode: impl FnOnce(&mut BytesMut)) -> BytesMut {
    let mut out = BytesMut::new();
    encode(&mut out);
    out
}

/// Enough for the longest enumeration.
const ROUNDS: usize = 7;

#[test]
#[ignore = "needs the Federate Protocol's catalogue in $PARTITA_FEDPRO/messages.json"]
fn every_call_and_response_has_the_catalogues_fields() {
    let catalogue = catalogue();
    // The first five concern the session.
    for (call, round) in
        list(&catalogue["calls"])[5..].iter().flat_map(|it| (0..ROUNDS).map(move |n| (it, n)))
    {
        let (name, number, terms) =
            (text(&call["name"]), number_of(call), &mut Terms::of_federate());
        let mut sample = Sample::new(&catalogue, round);
        let message = sample.message(list(&call["in"]));
        let request = fedpro::get_request(number, &message, terms);
        let Ok(fedpro::Request::Call(decoded)) = request else { panic!("{name}: {request:?}") };
        sample.assert_shown_in(&decoded);
        let plain =
            name.replace("NotComplete", "Complete").replace("Instance", "").replace("Class", "");
        let service = decoded.service().replace("Instance", "").replace("Class", "");
        assert!(
            plain.to_lowercase().starts_with(
                service
                    .to_lowercase()
                    .trim_end_matches("attributes")
                    .trim_end_matches("withregions")
            ),
            "{name} is {service}"
        );
        let shown = format!("{decoded:?}");
        for (word, field) in [
            ("Passively", "active: false"),
            ("Universally", "universal: true"),
            ("NotComplete", "complete: false"),
        ] {
            assert_eq!(name.contains(word), shown.contains(field), "{name} is {shown}");
        }
        // A single module goes out as a list of one.
        if !matches!(number, 6 | 7) {
            let again = encoded(|out| _ = fedpro::put_call(&decoded, terms, out));
            assert_eq!(again, encoded(envelope(number.into(), &message)), "{name}");
        }

        assert_eq!(call["reply"], number + 1);
        let mut sample = Sample::new(&catalogue, round);
        let response = encoded(envelope((number + 1).into(), &sample.message(list(&call["out"]))));
        let reply = fedpro::get_response(&response, terms).unwrap();
        sample.assert_shown_in(&reply);
        // A join's reply is only a part of what the engine gives.
        if !name.starts_with("join") {
            assert_eq!(
                encoded(|out| fedpro::put_reply(number, &reply, terms, out)),
                response,
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs the Federate Protocol's catalogue in $PARTITA_FEDPRO/messages.json"]
fn every_callback_has_the_catalogues_fields() {
    let catalogue = catalogue();
    for (callback, round) in
        list(&catalogue["callbacks"]).iter().flat_map(|it| (0..ROUNDS).map(move |n| (it, n)))
    {
        let (name, terms) = (text(&callback["name"]), &mut Terms::of_federate());
        let mut sample = Sample::new(&catalogue, round);
        let message = sample.message(list(&callback["in"]));
        let message = encoded(envelope(number_of(callback).into(), &message));
        let decoded = fedpro::get_callback(&message, terms).unwrap().expect(name);
        sample.assert_shown_in(&decoded);
        assert!(
            name.to_lowercase().starts_with(&decoded.name().to_lowercase()),
            "{name} is {decoded:?}"
        );
        assert_eq!(encoded(|out| fedpro::put_callback(&decoded, terms, out)), message, "{name}");
    }
}

#[test]
#[ignore = "needs the Federate Protocol's catalogue in $PARTITA_FEDPRO/messages.json"]
fn a_call_raises_exactly_what_the_catalogue_declares() {
    use rti_protocol::Edition::*;
    const CLIENTS_OWN: [&str; 1] = ["CallNotAllowedFromWithinCallback"];
    let catalogue = catalogue();
    for name in list(&catalogue["exceptions"]["2025"]).iter().map(text) {
        let response = encoded(|out| fedpro::put_exception(name, "", out));
        let error = fedpro::get_response(&response, &mut Terms::default()).unwrap_err();
        for call in list(&catalogue["calls"]).iter().filter(|_| !CLIENTS_OWN.contains(&name)) {
            let declares = |key, name| list(&call[key]).iter().any(|it| it == name);
            let raised = |edition| fedpro::declared_name(&error, number_of(call), edition, true);
            if error.name() != name {
                assert!(
                    !declares("raises", name) || name == "UnsupportedCallbackModel",
                    "{name} is missing"
                );
                continue;
            }
            assert_eq!(
                raised(Hla4).is_some(),
                declares("raises", name),
                "{name} from {}",
                call["name"]
            );
            // The engine lets a 2010 federate at its resign directive at any time.
            let is_exempt =
                text(&call["name"]).ends_with("Directive") && name.ends_with("InProgress");
            if let Some(name) =
                raised(Evolved).filter(|_| call["raises2010"].is_array() && !is_exempt)
            {
                assert!(declares("raises2010", name), "{name} from {}", call["name"]);
            }
        }
    }
}

#[test]
#[ignore = "needs the Federate Protocol's catalogue in $PARTITA_FEDPRO/messages.json"]
fn no_call_with_unknown_handles_is_an_internal_error() -> Outcome {
    let (catalogue, rti) = (catalogue(), patient_rti());
    let _native = rti.federation().time_type(TimeType::Float64).member("native")?;
    for call in &list(&catalogue["calls"])[5..] {
        let mut peer = Peer::joined(&rti, "")?;
        let message = Sample::new(&catalogue, 0).message(list(&call["in"]));
        let outcome = peer.exchange(envelope(number_of(call).into(), &message))?;
        assert!(!matches!(outcome, Err(RTIinternalError(_))), "{}: {outcome:?}", call["name"]);
        peer.send(Kind::Terminate, &[])?;
        peer.expect(Kind::Terminated)?;
    }
    Ok(())
}
