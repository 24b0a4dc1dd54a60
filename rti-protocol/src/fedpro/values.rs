//! How each argument and result is a protobuf field. Handles have a file of their own.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{
    Terms,
    protobuf::{Field, Proto, Writer, fields, malformed, read, repeated, split_field},
};
use crate::*;

/// Implements [`Proto`] from two closures.
macro_rules! proto {
    ($(
        $(#[$doc:meta])*
        $(<$item:ident: $($bound:ident),*> for)? [$type:ty]
        |$value:pat_param, $out:ident| $put:expr,
        |$field:ident, $terms:pat_param| $get:expr;
    )*) => {$(
        $(#[$doc])*
        impl$(<$item: Proto $(+ $bound)*>)? Proto for $type {
            #[inline]
            fn put(&self, $out: &mut Writer<'_>) {
                let $value = self;
                $put;
            }

            #[inline]
            fn get($field: Field<'_>, $terms: &mut Terms) -> Result<Self> {
                $get
            }
        }
    )*};
}

fn items<T: Proto, C: FromIterator<T>>(message: &[u8], terms: &mut Terms) -> Result<C> {
    /// An empty item takes two bytes on the wire, and dozens once it is decoded.
    const MOST: usize = 1 << 20;
    let get = |(index, item): (usize, Result<Field<'_>>)| match index {
        MOST => Err(malformed(format_args!("a list is over the limit of {MOST} items"))),
        _ => T::get(item?, terms),
    };
    repeated(message).enumerate().map(get).collect()
}

fn put_item(item: &impl Proto, out: &mut Writer<'_>) {
    item.put(out);
}

proto! {
    [bool] |value, out| out.integer((*value).into()), |field, _| Ok(field.integer != 0);
    [u32] |value, out| out.integer((*value).into()), |field, _| Ok(field.integer as u32);
    [f64] |value, out| out.double(*value), |field, _| Ok(f64::from_bits(field.integer));
    [Tag] |tag, out| out.bytes(tag), |field, _| Ok(field.bytes.into());

    [String]
    |text, out| out.bytes(text.as_bytes()),
    |field, _| str::from_utf8(field.bytes).map(str::to_owned).map_err(malformed);

    /// Unlike all other lists, this one is no message of its own.
    [Vec<String>]
    |names, out| names.iter().for_each(|name| _ = out.at(1).bytes_even_if_empty(name.as_bytes())),
    |field, terms| items(field.message, terms);

    <H: Ord> for [HandleSet<H>]
    |set, out| out.list(&set[..], put_item),
    |field, terms| items(field.bytes, terms);

    <T: Listed> for [Vec<T>]
    |list, out| out.list(list, put_item),
    |field, terms| items(field.bytes, terms);

    [AttributeRegions]
    |pairs, out| out.put(&pairs.0),
    |field, terms| Proto::get(field, terms).map(Self);

    [Extent]
    |extent, out| out.list(extent.ranges(), put_item),
    |field, terms| items(field.bytes, terms);

    [Arc<[Extent]>]
    |regions, out| out.list(&regions[..], put_item),
    |field, terms| items(field.bytes, terms);

    <H: Key> for [Values<H>]
    |values, out| out.list(values.iter(), |(handle, value), out| {
        out.message(|out| _ = out.put(&handle).bytes(value));
    }),
    |field, terms| {
        let mut pairs = SmallVec::<_, 8>::new();
        for entry in repeated(field.bytes) {
            let [handle, value] = fields(entry?.bytes)?;
            pairs.push((H::get(handle, terms)?, value.bytes));
        }
        Ok(pairs.into_iter().collect())
    };

    [TimeType]
    |time_type, out| out.bytes(time_type.name().as_bytes()),
    |field, terms| time_type(&String::get(field, terms)?);

    /// Bytes that are no time read as one that fits no federation.
    [LogicalTime]
    |time, out| {
        let bytes = match out.terms.time_type {
            TimeType::Float64 => time.as_f64().to_be_bytes(),
            TimeType::Integer64 => time.as_i64().unwrap_or(-1).to_be_bytes(),
        };
        out.message(|out| _ = out.bytes(&bytes))
    },
    |field, terms| {
        let [data] = fields(field.bytes)?;
        Ok(match (data.bytes.try_into(), terms.time_type) {
            (Ok(bytes), TimeType::Float64) => f64::from_be_bytes(bytes).into(),
            (Ok(bytes), TimeType::Integer64) => i64::from_be_bytes(bytes).into(),
            (Err(_), _) => f64::NAN.into(),
        })
    };

    [LogicalTimeInterval]
    |interval, out| out.put(&interval.0),
    |field, terms| Proto::get(field, terms).map(Self);

    [Stamp]
    |stamp, out| out.put(&stamp.time),
    |field, terms| Ok(Self { time: Proto::get(field, terms)?, serial: Some(NEXT_SERIAL.into()) });

    /// The result of a query. Pitch's clients decode its time even when that is not valid.
    [Option<LogicalTime>]
    |bound, out| out.message(|out| _ = out.put(&bound.is_some()).put(&bound.unwrap_or(0.into()))),
    |field, terms| if_valid(field, terms);

    /// The result of a send. An invalid one is left out, which also suits the sends without a time.
    [Option<MessageRetractionHandle>]
    |sent, out| sent.map(|message| _ = out.message(|out| _ = out.put(&true).put(&message))),
    |field, terms| if_valid(field, terms);

    [FomModule]
    |FomModule { name, content, form }, out| out.message(|out| match form {
        ModuleForm::Text => _ = out.message(|out| _ = out.put(name).bytes(content)),
        ModuleForm::Zip => _ = out.at(2).bytes_even_if_empty(content),
        ModuleForm::Reference => _ = out.at(3).bytes_even_if_empty(name.as_bytes()),
    }),
    |field, terms| {
        let mut rest = field.bytes;
        let choice = (!rest.is_empty()).then(|| split_field(&mut rest)).transpose()?;
        Ok(match choice.unwrap_or_default() {
            (1, file) => {
                let [name, content] = fields(file.bytes)?;
                Self::new(String::get(name, terms)?, content.bytes)
            }
            (2, zip) => Self { form: ModuleForm::Zip, ..Self::new("", zip.bytes) },
            (_, url) => Self::named(String::get(url, terms)?),
        })
    };

    [Error]
    |error, out| out.message(|out| {
        out.bytes(error.name().as_bytes()).bytes(error.details().as_bytes());
    }),
    |field, terms| {
        let (name, details): (String, _) = Proto::get(field, terms)?;
        Ok(Self::named(&name, details))
    };

    [FederateRestoreStatus]
    |Self { before, after, status }, out| out.message(|out| {
        out.put(before).optional(after.as_ref()).put(status);
    }),
    |field, terms| {
        let [before, after, status] = fields(field.bytes)?;
        let (before, status) = (Proto::get(before, terms)?, Proto::get(status, terms)?);
        Ok(Self { before, after: optional(after, terms)?, status })
    };
}

pub(super) fn optional<T: Proto>(field: Field<'_>, terms: &mut Terms) -> Result<Option<T>> {
    field.is_present.then(|| T::get(field, terms)).transpose()
}

fn if_valid<T: Proto>(field: Field<'_>, terms: &mut Terms) -> Result<Option<T>> {
    let [is_valid, value] = fields(field.bytes)?;
    (is_valid.integer != 0).then(|| T::get(value, terms)).transpose()
}

fn time_type(name: &str) -> Result<TimeType> {
    let types = [TimeType::default(), TimeType::Integer64];
    types.into_iter().find(|it| name.is_empty() || name == it.name()).ok_or_else(|| {
        let [float, integer] = types.map(TimeType::name);
        Error::CouldNotCreateLogicalTimeFactory(format!(
            "{name:?} is neither {float} nor {integer}"
        ))
    })
}

impl<A: Proto, B: Proto> Proto for (A, B) {
    fn put(&self, out: &mut Writer<'_>) {
        out.message(|out| _ = out.put(&self.0).put(&self.1));
    }

    fn get(field: Field<'_>, terms: &mut Terms) -> Result<Self> {
        read!(field.bytes, terms => first, second);
        Ok((first, second))
    }
}

/// What comes in a list that is a message of its own.
trait Listed {}

impl<A, B> Listed for (A, B) {}
impl Listed for FomModule {}
impl Listed for FederateRestoreStatus {}
impl Listed for FederationExecutionInformation {}
impl Listed for FederationExecutionMemberInformation {}

macro_rules! records {
    ($($record:ident { $($name:ident),* })*) => {proto! {$(
        [$record]
        |Self { $($name),* }, out| out.message(|out| _ = out$(.put($name))*),
        |field, terms| {
            read!(field.bytes, terms => $($name),*);
            Ok(Self { $($name),* })
        };
    )*}};
}

records! {
    RangeBounds { lower, upper }
    FederationExecutionInformation { name, time_type }
    FederationExecutionMemberInformation { name, federate_type }
}

macro_rules! enumerations {
    ($($type:ident else $error:ident { $($number:literal $name:ident $(($unsent:expr))?,)* })*) => {
        proto! {$(
            [$type]
            |value, out| out.integer(match value { $(Self::$name { .. } => $number,)* }),
            |field, _| match field.integer {
                $($number => Ok(Self::$name $(($unsent))?),)*
                other => Err(Error::$error(format!("{other} is no {}", stringify!($type)))),
            };
        )*}
    };
}

enumerations! {
    OrderType else InvalidOrderType { 0 Receive, 1 TimeStamp, }
    ResignAction else InvalidResignAction {
        0 UnconditionallyDivestAttributes,
        1 DeleteObjects,
        2 CancelPendingOwnershipAcquisitions,
        3 DeleteObjectsThenDivest,
        4 CancelThenDeleteThenDivest,
        5 NoAction,
    }
    ServiceGroup else InvalidServiceGroup {
        0 FederationManagement,
        1 DeclarationManagement,
        2 ObjectManagement,
        3 OwnershipManagement,
        4 TimeManagement,
        5 DataDistributionManagement,
        6 SupportServices,
    }
    SynchronizationPointFailureReason else RTIinternalError {
        0 LabelNotUnique,
        1 SetMemberNotJoined,
    }
    SaveFailureReason else RTIinternalError {
        0 RtiUnableToSave(String::new()),
        1 FederateReportedFailure,
        2 FederateResigned,
        3 RtiDetectedFailure,
        4 SaveTimeCannotBeHonored,
        5 Aborted,
    }
    SaveStatus else RTIinternalError {
        0 NoSaveInProgress,
        1 InstructedToSave,
        2 Saving,
        3 WaitingForFederationToSave,
    }
    RestoreFailureReason else RTIinternalError {
        0 RtiUnableToRestore,
        1 FederateReportedFailure,
        2 FederateResigned,
        3 RtiDetectedFailure,
        4 Aborted,
    }
    RestoreStatus else RTIinternalError {
        0 NoRestoreInProgress,
        1 RestoreRequestPending,
        2 WaitingForRestoreToBegin,
        3 PreparedToRestore,
        4 Restoring,
        5 WaitingForFederationToRestore,
    }
}
