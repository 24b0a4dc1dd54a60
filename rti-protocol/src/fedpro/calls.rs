//! Calls and their responses.

use bytes::BytesMut;

use super::{
    Terms,
    overloads::{is_default, overloads},
    protobuf::{Field, Proto, Writer, fields, malformed, read, split_field},
};
use crate::*;

/// The rows of the service table that name a method. Their fields are the protocol's.
mod plain {
    use super::*;
    use crate::Call::*;

    macro_rules! rows {
        ($(
            $(#[$group_doc:meta])* $group:ident($kind:ident) {$(
                $(#[$doc:meta])* [$number:literal $(, $overload:literal)*] $name:ident $fields:tt
                $(-> $reply:ty)? $(=> $method:ident)?;
            )*}
        )*) => {
            lines! { $($($($method [$number] $group $kind $name $fields)?)*)* }
        };
    }

    macro_rules! lines {
        ($(
            $method:ident [$number:literal] $group:ident $kind:ident $name:ident
            ($($field:ident: $type:ty),*)
        )*) => {
            overloads! {
                Call: $([$number] ($($field),*) $group($kind::$name { $($field),* });)*
            }
        };
    }

    with_calls!(rows);
}

/// The other rows, and one whose fields are in another order.
mod overloaded {
    use super::*;
    use crate::{
        AdvanceKind::*, Call::*, ExecutionCall::*, FederateSwitch::*, FederationCall::*,
        FederationSwitch::*, ObjectCall::*, PublishCall::*, RegionCall::*, SaveCall::*,
        SubscribeCall::*, TimeCall::*,
    };

    overloads! { Call:
        [8] (federation, modules) Execution(CreateFederationExecution { federation, modules, mim: None, time_type, if_absent: false }) without time_type;
        [9] (federation, modules, time_type) Execution(CreateFederationExecution { federation, modules, mim: None, time_type, if_absent: false });
        [10] (federation, modules, mim) Execution(CreateFederationExecution { federation, modules, mim: Some(mim), time_type, if_absent: false }) without time_type;
        [11] (federation, modules, mim, time_type) Execution(CreateFederationExecution { federation, modules, mim: Some(mim), time_type, if_absent: false });
        [15] (federate_type, federation) Execution(JoinFederationExecution { name: None, federate_type, federation, modules }) without modules;
        [16] (federate_type, federation, modules) Execution(JoinFederationExecution { name: None, federate_type, federation, modules });
        [17] (name, federate_type, federation) Execution(JoinFederationExecution { name: Some(name), federate_type, federation, modules }) without modules;
        [18] (name, federate_type, federation, modules) Execution(JoinFederationExecution { name: Some(name), federate_type, federation, modules });
        [19] (action) Federation(ResignFederationExecution { action });
        [20] (label, tag) Federation(RegisterFederationSynchronizationPoint { label, tag, set }) without set;
        [21] (label, tag, set) Federation(RegisterFederationSynchronizationPoint { label, tag, set });
        [23] (label) Save(RequestFederationSave { label, time: None });
        [24] (label, time) Save(RequestFederationSave { label, time: Some(time) });
        [26] () Save(FederateSaveEnded { complete: true });
        [27] () Save(FederateSaveEnded { complete: false });
        [31] () Save(FederateRestoreEnded { complete: true });
        [32] () Save(FederateRestoreEnded { complete: false });
        [41] (class) Publish(UnpublishObjectClassDirectedInteractions { class, interactions: None });
        [42] (class, set) Publish(UnpublishObjectClassDirectedInteractions { class, interactions: Some(set) });
        [43] (class, attributes) Subscribe(SubscribeObjectClassAttributes { class, attributes, active: true, rate }) without rate;
        [44] (class, attributes, rate) Subscribe(SubscribeObjectClassAttributes { class, attributes, active: true, rate });
        [45] (class, attributes) Subscribe(SubscribeObjectClassAttributes { class, attributes, active: false, rate }) without rate;
        [46] (class, attributes, rate) Subscribe(SubscribeObjectClassAttributes { class, attributes, active: false, rate });
        [49] (class) Subscribe(SubscribeInteractionClass { class, active: true });
        [50] (class) Subscribe(SubscribeInteractionClass { class, active: false });
        [52] (class, interactions) Subscribe(SubscribeObjectClassDirectedInteractions { class, interactions, universal: false });
        [53] (class, interactions) Subscribe(SubscribeObjectClassDirectedInteractions { class, interactions, universal: true });
        [54] (class) Subscribe(UnsubscribeObjectClassDirectedInteractions { class, interactions: None });
        [55] (class, set) Subscribe(UnsubscribeObjectClassDirectedInteractions { class, interactions: Some(set) });
        [58] (names) Object(ReserveMultipleObjectInstanceNames { names });
        [59] (names) Object(ReleaseMultipleObjectInstanceNames { names });
        [60] (class) Object(RegisterObjectInstance { class, name: None, regions, serial: NEXT_SERIAL }) without regions;
        [61] (class, name) Object(RegisterObjectInstance { class, name: Some(name), regions, serial: NEXT_SERIAL }) without regions;
        [62] (object, values, tag) Object(UpdateAttributeValues { object, values, tag, stamp: None });
        [63] (object, values, tag, stamp) Object(UpdateAttributeValues { object, values, tag, stamp: Some(stamp) });
        [64] (class, values, tag) Object(SendInteraction { class, reach: Reach::Everywhere, values, tag, stamp: None });
        [65] (class, values, tag, stamp) Object(SendInteraction { class, reach: Reach::Everywhere, values, tag, stamp: Some(stamp) });
        [66] (class, object, values, tag) Object(SendInteraction { class, reach: Reach::Object(object), values, tag, stamp: None });
        [67] (class, object, values, tag, stamp) Object(SendInteraction { class, reach: Reach::Object(object), values, tag, stamp: Some(stamp) });
        [68] (object, tag) Object(DeleteObjectInstance { object, tag, stamp: None });
        [69] (object, tag, stamp) Object(DeleteObjectInstance { object, tag, stamp: Some(stamp) });
        [93] (time) Time(RequestAdvance { kind: TimeAdvance, time });
        [94] (time) Time(RequestAdvance { kind: TimeAdvanceAvailable, time });
        [95] (time) Time(RequestAdvance { kind: NextMessage, time });
        [96] (time) Time(RequestAdvance { kind: NextMessageAvailable, time });
        [97] (time) Time(RequestAdvance { kind: FlushQueue, time });
        [109] (dimensions) Region(CreateRegion { dimensions, serial: NEXT_SERIAL });
        [110] (regions) Region(CommitRegionModifications { regions });
        [112] (class, regions) Object(RegisterObjectInstance { class, name: None, regions, serial: NEXT_SERIAL });
        [113] (class, regions, name) Object(RegisterObjectInstance { class, name: Some(name), regions, serial: NEXT_SERIAL });
        [116] (class, regions, active) Subscribe(SubscribeObjectClassAttributesWithRegions { class, regions, active, rate }) without rate;
        [117] (class, regions, active, rate) Subscribe(SubscribeObjectClassAttributesWithRegions { class, regions, active, rate });
        [119] (class, active, regions) Subscribe(SubscribeInteractionClassWithRegions { class, regions, active });
        [121] (class, values, regions, tag) Object(SendInteraction { class, reach: Reach::Regions(regions), values, tag, stamp: None });
        [122] (class, values, regions, tag, stamp) Object(SendInteraction { class, reach: Reach::Regions(regions), values, tag, stamp: Some(stamp) });
        [150] (region, dimension, bounds) Region(SetRangeBounds { region, dimension, bounds });
        [156] () Federation(GetFederateSwitch { switch: ObjectClassRelevanceAdvisory });
        [157] (on) Federation(SetFederateSwitch { switch: ObjectClassRelevanceAdvisory, on });
        [158] () Federation(GetFederateSwitch { switch: AttributeRelevanceAdvisory });
        [159] (on) Federation(SetFederateSwitch { switch: AttributeRelevanceAdvisory, on });
        [160] () Federation(GetFederateSwitch { switch: AttributeScopeAdvisory });
        [161] (on) Federation(SetFederateSwitch { switch: AttributeScopeAdvisory, on });
        [162] () Federation(GetFederateSwitch { switch: InteractionRelevanceAdvisory });
        [163] (on) Federation(SetFederateSwitch { switch: InteractionRelevanceAdvisory, on });
        [164] () Federation(GetFederateSwitch { switch: ConveyRegionDesignatorSets });
        [165] (on) Federation(SetFederateSwitch { switch: ConveyRegionDesignatorSets, on });
        [168] () Federation(GetFederateSwitch { switch: ServiceReporting });
        [169] (on) Federation(SetFederateSwitch { switch: ServiceReporting, on });
        [170] () Federation(GetFederateSwitch { switch: ExceptionReporting });
        [171] (on) Federation(SetFederateSwitch { switch: ExceptionReporting, on });
        [172] () Federation(GetFederateSwitch { switch: SendServiceReportsToFile });
        [173] (on) Federation(SetFederateSwitch { switch: SendServiceReportsToFile, on });
        [174] () Federation(GetFederationSwitch { switch: AutoProvide });
        [175] () Federation(GetFederationSwitch { switch: DelaySubscriptionEvaluation });
        [176] () Federation(GetFederationSwitch { switch: AdvisoriesUseKnownClass });
        [177] () Federation(GetFederationSwitch { switch: AllowRelaxedDdm });
        [178] () Federation(GetFederationSwitch { switch: NonRegulatedGrant });
    }
}

/// What a federate asks for in a call frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// To connect. Its address and configuration name are of no use to Partita.
    Connect {
        /// The additional settings, one on each line.
        settings: String,
        /// They may be none.
        credentials: Credentials,
    },
    /// To disconnect.
    Disconnect,
    /// Any other service.
    Call(Call),
}

/// The number of a message's service, and its fields.
#[inline]
pub fn open_envelope(mut envelope: &[u8]) -> Result<(u16, &[u8])> {
    let (number, content) = split_field(&mut envelope)?;
    Ok((number.try_into().map_err(malformed)?, content.bytes))
}

// The calls that have no row in the service table.
const CONNECT: u16 = 1;
const CONNECT_WITH_CREDENTIALS: u16 = 2;
const CONNECT_WITH_CONFIGURATION: u16 = 3;
const CONNECT_WITH_BOTH: u16 = 4;
const DISCONNECT: u16 = 5;

/// Whether the call with this number is one of the ways to connect.
#[inline]
pub fn is_connect(number: u16) -> bool {
    (CONNECT..=CONNECT_WITH_BOTH).contains(&number)
}

/// Appends the envelope of a call, and gives its number. `None` for a call that the protocol lacks.
#[inline]
pub fn put_call(call: &Call, terms: &Terms, out: &mut BytesMut) -> Option<u16> {
    let out = &mut Writer::new(out, terms);
    overloaded::put(call, out).or_else(|| plain::put(call, out))
}

/// Appends the envelope of a connect with these additional settings.
pub fn put_connect(settings: &str, credentials: &Credentials, out: &mut BytesMut) {
    let number = if credentials.is_none() { CONNECT_WITH_CONFIGURATION } else { CONNECT_WITH_BOTH };
    Writer::new(out, &Terms::default()).at(number).message(|out| {
        out.message(|out| _ = out.at(3).bytes(settings.as_bytes()));
        if !credentials.is_none() {
            out.message(|out| _ = out.put(&credentials.kind).bytes(&credentials.data));
        }
    });
}

/// Appends the envelope of a disconnect.
pub fn put_disconnect(out: &mut BytesMut) {
    Writer::new(out, &Terms::default()).at(DISCONNECT).message(|_| {});
}

/// Decodes the fields of the call with this number.
#[inline]
pub fn get_request(number: u16, message: &[u8], terms: &mut Terms) -> Result<Request> {
    let call = match number {
        _ if is_connect(number) => {
            let [configuration, credentials] = match (number, fields(message)?) {
                (CONNECT_WITH_CREDENTIALS, [credentials, _]) => [Field::default(), credentials],
                (_, both) => both,
            };
            let [_name, _address, settings] = fields(configuration.bytes)?;
            let [kind, data] = fields(credentials.bytes)?;
            let credentials =
                Credentials { kind: Proto::get(kind, terms)?, data: data.bytes.into() };
            return Ok(Request::Connect { settings: Proto::get(settings, terms)?, credentials });
        }
        DISCONNECT => return Ok(Request::Disconnect),
        // Creating from a single module, without and with a time type.
        6 | 7 => {
            read!(message, terms => federation, module, time_type);
            let (modules, mim, if_absent) = (vec![module], None, false);
            use ExecutionCall::CreateFederationExecution as Create;
            Some(Create { federation, modules, mim, time_type, if_absent }.into())
        }
        _ => match overloaded::get(number, message, terms)? {
            None => plain::get(number, message, terms)?,
            call => call,
        },
    };
    let unknown = || Error::RTIinternalError(format!("this RTI has no service {number}"));
    call.map(Request::Call).ok_or_else(unknown)
}

/// The response to a call that failed has this number. Any other has the call's, plus one.
const EXCEPTION: u16 = 1;

/// Appends the envelope of the response to a connect that has succeeded.
pub fn put_connected(number: u16, applied_settings: bool, out: &mut BytesMut) {
    const SETTINGS_APPLIED: u64 = 2;
    Writer::new(out, &Terms::default()).at(number + 1).message(|out| {
        out.message(|out| _ = out.at(3).integer(SETTINGS_APPLIED * u64::from(applied_settings)));
    });
}

/// Appends the envelope of the response to a call that has failed.
pub fn put_exception(name: &str, details: &str, out: &mut BytesMut) {
    let exception = (name.to_owned(), details.to_owned());
    Writer::new(out, &Terms::default()).at(EXCEPTION).put(&exception);
}

/// Appends the envelope of the response to a call that has succeeded.
#[inline]
pub fn put_reply(number: u16, reply: &Reply, terms: &Terms, out: &mut BytesMut) {
    Writer::new(out, terms).at(number + 1).message(|out| {
        match reply {
            Reply::Done(()) => out,
            Reply::Joined(Admission { membership: it, .. }) => {
                out.put(&(it.federate, it.time_type))
            }
            Reply::Name(name) => out.put(name),
            Reply::Names(names) => out.put(names),
            Reply::Number(number) => out.put(number),
            Reply::Rate(rate) => out.put(rate),
            Reply::Federate(federate) => out.put(federate),
            Reply::ObjectClass(class) => out.put(class),
            Reply::Attribute(attribute) => out.put(attribute),
            Reply::InteractionClass(class) => out.put(class),
            Reply::Parameter(parameter) => out.put(parameter),
            Reply::Dimension(dimension) => out.put(dimension),
            Reply::Dimensions(dimensions) => out.put(dimensions),
            Reply::Transportation(transportation) => out.put(transportation),
            Reply::Order(order) => out.put(order),
            Reply::ResignAction(action) => out.put(action),
            Reply::Object(object) => out.put(object),
            Reply::Retraction(retraction) => out.put(retraction),
            Reply::Time(time) => out.put(time),
            Reply::Bound(bound) => out.put(bound),
            Reply::Interval(interval) => out.put(interval),
            Reply::Flag(flag) => out.put(flag),
            Reply::Attributes(attributes) => out.put(attributes),
            Reply::Region(region) => out.put(region),
            Reply::Range(range) => out.put(range),
        };
    });
}

/// A type that the service table gives as a result.
trait Outcome {
    fn reply(result: Field<'_>, terms: &mut Terms) -> Result<Reply>;
}

impl<T: Proto + Into<Reply>> Outcome for T {
    fn reply(result: Field<'_>, terms: &mut Terms) -> Result<Reply> {
        T::get(result, terms).map(Into::into)
    }
}

impl Outcome for Admission {
    fn reply(result: Field<'_>, terms: &mut Terms) -> Result<Reply> {
        let federate;
        (federate, terms.time_type) = Proto::get(result, terms)?;
        Ok(Reply::Federate(federate))
    }
}

macro_rules! results {
    ($(
        $(#[$group_doc:meta])* $group:ident($kind:ident) {$(
            $(#[$doc:meta])* [$($number:literal),*] $name:ident $fields:tt
            $(-> $reply:ty)? $(=> $method:ident)?;
        )*}
    )*) => {
        results! { @ $($([$($number),*] $($reply)?;)*)* }
    };
    (@ $($numbers:tt $($reply:ty)?;)*) => {
        fn get_result(number: u16, result: Field<'_>, terms: &mut Terms) -> Result<Reply> {
            match number {
                $($(_ if $numbers.contains(&number) => <$reply>::reply(result, terms),)?)*
                _ => Ok(Reply::Done(())),
            }
        }
    };
}
with_calls!(results);

/// Decodes the envelope of a response. A join gives only the new member's handle, and puts its
/// federation's time type into `terms`.
#[inline]
pub fn get_response(envelope: &[u8], terms: &mut Terms) -> Result<Reply> {
    match open_envelope(envelope)? {
        (EXCEPTION, bytes) => Err(Error::get(Field { bytes, ..Field::default() }, terms)?),
        (number, message) => fields(message).and_then(|[it]| get_result(number - 1, it, terms)),
    }
}
