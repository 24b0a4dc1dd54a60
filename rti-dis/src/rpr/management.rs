//! The PDUs of simulation management, and their interactions.

use dis_rs::{
    acknowledge::model as acknowledge,
    create_entity::model as create,
    model::{self as dis, PduBody},
    remove_entity::model as remove,
    start_resume::model as start,
    stop_freeze::model as stop,
};
use federate_sdk::encoding::Encoding;

use super::{Event, Names, datatypes::*, record::record};
use crate::{counts::Skip, dis::Pdu};

#[derive(Clone, Copy, Default, PartialEq, Encoding)]
struct ClockTime {
    hour: i32,
    time_past_hour: u32,
}

impl From<&dis::ClockTime> for ClockTime {
    fn from(time: &dis::ClockTime) -> Self {
        Self { hour: time.hour, time_past_hour: time.time_past_hour }
    }
}

impl From<ClockTime> for dis::ClockTime {
    fn from(time: ClockTime) -> Self {
        Self::new(time.hour, time.time_past_hour)
    }
}

/// Declares an interaction that has the same name as its PDU, and like all of them an originator, a
/// receiver and a request. Two closures map its further fields.
macro_rules! management {
    (
        $module:ident::$name:ident { $($field:ident: $encoding:ty = $member:literal,)* },
        |$pdu:ident| { $($of_pdu:tt)* },
        |$it:ident| { $($of_interaction:tt)* } $(,)?
    ) => {
        record!($name {
            originator: EntityId = "OriginatingEntity",
            receiver: EntityId = "ReceivingEntity",
            request: u32 = "RequestIdentifier",
            $($field: $encoding = $member,)*
        });

        impl Event for $name {
            const CLASS: &str = stringify!($name);

            fn of(pdu: &Pdu, _: &Names) -> Option<Self> {
                let Pdu::Plain(PduBody::$name($pdu)) = pdu else { return None };
                Some(Self {
                    originator: $pdu.originating_id.into(),
                    receiver: $pdu.receiving_id.into(),
                    request: $pdu.request_id,
                    $($of_pdu)*
                })
            }

            fn pdu(self, _: &Names) -> Result<Pdu, Skip> {
                let $it = self;
                Ok(Pdu::Plain(PduBody::$name($module::$name {
                    originating_id: $it.originator.into(),
                    receiving_id: $it.receiver.into(),
                    request_id: $it.request,
                    $($of_interaction)*
                })))
            }
        }
    };
}

management!(create::CreateEntity {}, |pdu| {}, |it| {});
management!(remove::RemoveEntity {}, |pdu| {}, |it| {});

management!(
    start::StartResume {
        real_time: ClockTime = "RealWorldTime",
        simulation_time: ClockTime = "SimulationTime",
    },
    |pdu| {
        real_time: (&pdu.real_world_time).into(),
        simulation_time: (&pdu.simulation_time).into(),
    },
    |it| { real_world_time: it.real_time.into(), simulation_time: it.simulation_time.into() },
);

management!(
    stop::StopFreeze {
        real_time: ClockTime = "RealWorldTime",
        reason: u8 = "Reason",
        runs_clock: Flag = "RunInternalSimulationClock",
        updates: Flag = "UpdateAttributes",
        reflects: Flag = "ReflectValues",
    },
    |pdu| {
        real_time: (&pdu.real_world_time).into(),
        reason: pdu.reason.into(),
        runs_clock: pdu.frozen_behavior.run_simulation_clock,
        updates: pdu.frozen_behavior.transmit_updates,
        reflects: pdu.frozen_behavior.process_updates,
    },
    |it| {
        real_world_time: it.real_time.into(),
        reason: it.reason.into(),
        frozen_behavior: dis_rs::enumerations::StopFreezeFrozenBehavior {
            run_simulation_clock: it.runs_clock,
            transmit_updates: it.updates,
            process_updates: it.reflects,
        },
    },
);

management!(
    acknowledge::Acknowledge { answers: u16 = "AcknowledgeFlag", response: u16 = "ResponseFlag", },
    |pdu| { answers: pdu.acknowledge_flag.into(), response: pdu.response_flag.into() },
    |it| { acknowledge_flag: it.answers.into(), response_flag: it.response.into() },
);
