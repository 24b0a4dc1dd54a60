//! The MIM's datatypes as bytes. Every element and field of its arrays and records begins with a
//! 32-bit number, so all padding is to a multiple of four bytes.

use fom::MimEdition;
use fom::encoding::Encoding;
use rti_protocol::*;

pub type Value = Vec<u8>;

/// In the order of their enumerators.
const RESIGN_ACTIONS: [ResignAction; 6] = [
    ResignAction::UnconditionallyDivestAttributes,
    ResignAction::DeleteObjects,
    ResignAction::CancelPendingOwnershipAcquisitions,
    ResignAction::DeleteObjectsThenDivest,
    ResignAction::CancelThenDeleteThenDivest,
    ResignAction::NoAction,
];

pub fn integer(number: impl Into<i32>) -> Value {
    number.into().to_be_bytes().into()
}

/// A count that is too large for its datatype stays at the greatest value.
pub fn count(number: impl TryInto<i32>) -> Value {
    integer(number.try_into().unwrap_or(i32::MAX))
}

pub fn text(text: &str) -> Value {
    let mut value = count(text.encode_utf16().count());
    value.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    value
}

/// A time or an interval. One that is undefined is an empty array.
pub fn time(time: Option<LogicalTime>) -> Value {
    match time {
        None => integer(0),
        Some(LogicalTime::Float64(time)) => record([integer(8), time.to_be_bytes().into()]),
        Some(LogicalTime::Integer64(time)) => record([integer(8), time.to_be_bytes().into()]),
    }
}

pub fn record(fields: impl IntoIterator<Item = Value>) -> Value {
    fields.into_iter().fold(Value::new(), |mut value, field| {
        value.resize(value.len().next_multiple_of(4), 0);
        value.extend(field);
        value
    })
}

pub fn array(elements: impl IntoIterator<Item = Value>) -> Value {
    let elements = Vec::from_iter(elements);
    record([count(elements.len())].into_iter().chain(elements))
}

pub fn handles(handles: impl IntoIterator<Item: HandleValue>) -> Value {
    array(handles.into_iter().map(HandleValue::to_value))
}

/// The editions number the actions from different starts.
pub fn resign_action_number(action: ResignAction, edition: MimEdition) -> i32 {
    let earlier = RESIGN_ACTIONS.iter().take_while(|&&other| other != action).count();
    earlier as i32 + i32::from(edition == MimEdition::Ieee2010)
}

pub fn transportation(handle: TransportationTypeHandle, fdd: &Fdd, edition: MimEdition) -> Value {
    match edition {
        MimEdition::Ieee2010 => text(fdd.transportation(handle).map_or("", |found| &found.name)),
        MimEdition::Ieee2025 => handle.to_value(),
    }
}

/// The way back. Each function gives `None` unless the value is exactly one of its datatype.
pub mod decode {
    use super::*;

    pub fn integer(value: &[u8]) -> Option<i32> {
        i32::from_bytes(value).ok()
    }

    pub fn count(value: &[u8]) -> Option<usize> {
        integer(value)?.try_into().ok()
    }

    /// `HLAboolean`, `HLAswitch` and `HLAownership` are all 0 or 1.
    pub fn flag(value: &[u8]) -> Option<bool> {
        bool::from_bytes(value).ok()
    }

    /// The elements of an array whose elements are `N` bytes each.
    fn elements<const N: usize>(value: &[u8]) -> Option<&[[u8; N]]> {
        let (length, rest) = value.split_at_checked(4)?;
        let (elements, []) = rest.as_chunks() else { return None };
        (count(length)? == elements.len()).then_some(elements)
    }

    pub fn bytes(value: &[u8]) -> Option<&[u8]> {
        elements::<1>(value).map(<[_]>::as_flattened)
    }

    pub fn text(value: &[u8]) -> Option<String> {
        String::from_bytes(value).ok()
    }

    pub fn time(value: &[u8], time_type: TimeType) -> Option<LogicalTime> {
        let bytes = bytes(value)?.try_into().ok()?;
        Some(match time_type {
            TimeType::Float64 => LogicalTime::Float64(f64::from_be_bytes(bytes)),
            TimeType::Integer64 => LogicalTime::Integer64(i64::from_be_bytes(bytes)),
        })
    }

    /// A list of the handles of an object model.
    pub fn handles<H: HandleValue + Copy + Ord>(value: &[u8]) -> Option<HandleSet<H>> {
        elements::<8>(value)?.iter().map(|handle| H::from_value(handle)).collect()
    }

    pub fn resign_action(value: &[u8], edition: MimEdition) -> Option<ResignAction> {
        let number = integer(value)?;
        RESIGN_ACTIONS.into_iter().find(|&action| resign_action_number(action, edition) == number)
    }

    pub fn order(value: &[u8], edition: MimEdition) -> Option<OrderType> {
        match (integer(value)?, edition) {
            (0, MimEdition::Ieee2010) | (1, MimEdition::Ieee2025) => Some(OrderType::Receive),
            (1, MimEdition::Ieee2010) | (2, MimEdition::Ieee2025) => Some(OrderType::TimeStamp),
            _ => None,
        }
    }

    /// A handle as in 2025, or a name as in 2010. Neither can be taken for the other.
    pub fn transportation(value: &[u8], fdd: &Fdd) -> Option<TransportationTypeHandle> {
        let named = || fdd.transportation_handle(&text(value)?).ok();
        TransportationTypeHandle::from_value(value).or_else(named)
    }
}
