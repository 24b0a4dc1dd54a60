//! One federate's process or thread, and the steps that the workloads have in common.

use std::{collections::HashSet, time::Duration};

use anyhow::{Result, bail, ensure};
use federate_sdk::{
    Address, AttributeHandle, Callback, Delivery, FederationSpec, InteractionClassHandle,
    LogicalTime, ObjectClassHandle, ObjectInstanceHandle, ParameterHandle, ResignAction,
};

use crate::{
    api::{Api, Connection, call},
    measurement::{Measurement, now, time_passes},
    options::{Options, Role},
    payload::{Message, Payload},
    relay,
    tether::{Note, Tether},
};

/// The supervisor keeps the only deadline.
const FOR_EVER: Duration = Duration::MAX;

/// Plays `role`, and tells the supervisor how that went.
pub fn run(options: &Options, role: &Role, tether: &Tether, rti: Address) -> Result<()> {
    let fail = |error: anyhow::Error| tether.report(Note::Failed(format!("{error:#}")));
    // Blocking calls never yield, so for them the runtime does nothing.
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        if let Some(address) = options.rti.strip_prefix("relay://") {
            return relay::client::take_part(address, options, role.index, tether)
                .await
                .or_else(fail);
        }
        match Federate::connect(options, role, tether, rti).await {
            Ok(mut federate) => federate.take_part().await.or_else(fail),
            Err(error) => fail(error),
        }
    })
}

pub struct Federate<'a> {
    pub rti: Connection,
    pub payload: Payload,
    pub index: usize,
    pub options: &'a Options,
    pub tether: &'a Tether,
    pub federation: String,
    discovered: HashSet<ObjectInstanceHandle>,
}

/// The object class `Entity` and its attribute.
#[derive(Clone, Copy)]
pub struct Entity {
    pub class: ObjectClassHandle,
    pub data: AttributeHandle,
}

/// An interaction class and its parameter.
#[derive(Clone, Copy)]
pub struct Interaction {
    pub class: InteractionClassHandle,
    pub data: ParameterHandle,
}

/// A callback that moves a workload on.
#[derive(Debug)]
pub enum Heard {
    Message(Message),
    Grant(f64),
}

impl<'a> Federate<'a> {
    async fn connect(
        options: &'a Options,
        role: &'a Role,
        tether: &'a Tether,
        rti: Address,
    ) -> Result<Self> {
        Ok(Self {
            rti: options.api.connect(rti).await?,
            payload: Payload::new(options.size as usize, role.index, options.federates()),
            index: role.index,
            options,
            tether,
            federation: role.federation.clone(),
            discovered: HashSet::new(),
        })
    }

    /// A further async federate in this process, joined to the run's further federation `number`.
    pub async fn guest(&self, number: u32, index: usize, federates: usize) -> Result<Self> {
        let mut guest = Self {
            rti: Api::Async.connect((&self.options.rti).into()).await?,
            payload: Payload::new(self.options.size as usize, index, federates),
            index,
            federation: format!("{}-{number}", self.federation),
            discovered: HashSet::new(),
            ..*self
        };
        let spec = guest.spec()?;
        call!(guest.rti, create_or_join(&spec, &format!("f{index}"), "bench"))?;
        Ok(guest)
    }

    fn spec(&self) -> Result<FederationSpec> {
        let modules = self.options.modules()?.into_iter();
        Ok(modules.fold(FederationSpec::new(&self.federation), FederationSpec::module))
    }

    async fn take_part(&mut self) -> Result<()> {
        if self.index == 0 {
            let spec = self.spec()?;
            call!(self.rti, create_federation_execution(&spec))?;
        }
        self.tether.barrier()?;
        let measurement = self.options.workload.run(self).await?;
        self.tether.barrier()?;
        self.drain("finished").await?;
        self.tether.report(Note::Measured(measurement))?;

        self.resign().await?;
        self.tether.barrier()?;
        self.disconnect().await?;
        self.tether.barrier()
    }

    pub async fn resign(&mut self) -> Result<()> {
        let action = ResignAction::CancelThenDeleteThenDivest;
        Ok(call!(self.rti, resign_federation_execution(action))?)
    }

    /// Federate 0 destroys the federation first, so all must have resigned.
    pub async fn disconnect(&mut self) -> Result<()> {
        if self.index == 0 {
            call!(self.rti, destroy_federation_execution(&self.federation))?;
        }
        Ok(call!(self.rti, disconnect())?)
    }

    /// Synchronizes, and checks that no message or grant is waiting.
    pub async fn drain(&mut self, label: &str) -> Result<()> {
        self.synchronize(label).await?;
        match self.hear_within(Duration::ZERO).await? {
            Some(heard) => bail!("{heard:?} came by the point {label:?}, when nothing was due"),
            None => Ok(()),
        }
    }

    /// Does [`time_passes`], and lends the federate to each pass.
    pub async fn time(
        &mut self,
        mut pass: impl AsyncFnMut(&mut Self, u64) -> Result<u64>,
    ) -> Result<Measurement> {
        time_passes(self.options, self.tether, async |count| pass(self, count).await).await
    }

    /// Has the federates take `step` one at a time, by number.
    pub async fn in_turn(&mut self, step: impl AsyncFn(&mut Self) -> Result<()>) -> Result<()> {
        for turn in 0..self.options.processes() {
            if turn == self.index {
                step(self).await?;
            }
            self.tether.barrier()?;
        }
        Ok(())
    }

    pub async fn join(&mut self) -> Result<()> {
        let name = format!("f{}", self.index);
        call!(self.rti, join_federation_execution(&name, "bench", &self.federation))?;
        Ok(())
    }

    /// Passes a synchronization point, which shows that the RTI has handled all earlier calls.
    pub async fn synchronize(&mut self, label: &str) -> Result<()> {
        let failed = call!(self.rti, synchronize(label, FOR_EVER))?;
        ensure!(failed.is_empty(), "{failed:?} failed at the point {label:?}");
        Ok(())
    }

    /// Waits for every federate, and then synchronizes with them.
    pub async fn meet(&mut self, label: &str) -> Result<()> {
        self.tether.barrier()?;
        self.synchronize(label).await
    }

    pub async fn entity(&mut self) -> Result<Entity> {
        let class = call!(self.rti, get_object_class_handle("Entity"))?;
        Ok(Entity { class, data: call!(self.rti, get_attribute_handle(class, "Data"))? })
    }

    pub async fn publish_entity(&mut self) -> Result<Entity> {
        let entity = self.entity().await?;
        call!(self.rti, publish_object_class_attributes(entity.class, [entity.data]))?;
        Ok(entity)
    }

    pub async fn subscribe_entity(&mut self) -> Result<()> {
        let Entity { class, data } = self.entity().await?;
        Ok(call!(self.rti, subscribe_object_class_attributes(class, [data]))?)
    }

    pub async fn publish_interaction(&mut self, name: &str) -> Result<Interaction> {
        let class = call!(self.rti, get_interaction_class_handle(name))?;
        call!(self.rti, publish_interaction_class(class))?;
        Ok(Interaction { class, data: call!(self.rti, get_parameter_handle(class, "Data"))? })
    }

    pub async fn subscribe_interaction(&mut self, name: &str) -> Result<()> {
        let class = call!(self.rti, get_interaction_class_handle(name))?;
        Ok(call!(self.rti, subscribe_interaction_class(class))?)
    }

    /// Makes every federate regulating, with a lookahead of 1, and constrained.
    pub async fn enable_time(&mut self) -> Result<()> {
        let at_zero = |time: LogicalTime| {
            ensure!(time == 0, "time starts at {time} instead of 0");
            Ok(())
        };
        self.in_turn(async |it| at_zero(call!(it.rti, become_regulating(1.0, FOR_EVER))?)).await?;
        self.in_turn(async |it| at_zero(call!(it.rti, become_constrained(FOR_EVER))?)).await?;
        self.meet("timed").await
    }

    /// Waits until this many objects have been discovered.
    pub async fn discover(&mut self, objects: u64) -> Result<()> {
        while (self.discovered.len() as u64) < objects {
            let callback = call!(self.rti, next_callback())?;
            self.pass_over(callback)?;
        }
        Ok(())
    }

    /// Has federate 0 register `--objects` objects and the others discover them. Sorts them.
    pub async fn populate(&mut self, entity: Entity) -> Result<Vec<ObjectInstanceHandle>> {
        let mut objects = Vec::new();
        if self.index == 0 {
            for _ in 0..self.options.objects {
                objects.push(call!(self.rti, register_object_instance(entity.class))?);
            }
        } else {
            self.discover(self.options.objects.into()).await?;
            objects.extend(&self.discovered);
        }
        self.synchronize("populated").await?;
        objects.sort_unstable();
        self.tether.barrier()?;
        Ok(objects)
    }

    pub async fn hear(&mut self) -> Result<Heard> {
        loop {
            let callback = call!(self.rti, next_callback())?;
            if let Some(heard) = self.check(callback)? {
                return Ok(heard);
            }
        }
    }

    pub async fn hear_within(&mut self, patience: Duration) -> Result<Option<Heard>> {
        let deadline = now() + patience;
        while let Some(callback) =
            call!(self.rti, next_callback_within(deadline.saturating_sub(now())))?
        {
            if let heard @ Some(_) = self.check(callback)? {
                return Ok(heard);
            }
        }
        Ok(None)
    }

    /// Checks a callback that comes while no message or grant is due.
    pub fn pass_over(&mut self, callback: Callback) -> Result<()> {
        match self.check(callback)? {
            Some(heard) => bail!("{heard:?} came when nothing was due"),
            None => Ok(()),
        }
    }

    /// Makes the checks that hold in every workload.
    fn check(&mut self, callback: Callback) -> Result<Option<Heard>> {
        let time = |delivery: Delivery| delivery.time().map(LogicalTime::as_f64);
        Ok(match callback {
            Callback::ReflectAttributeValues { values, delivery, .. } => {
                Some(Heard::Message(self.payload.read(values.iter(), time(delivery))?))
            }
            Callback::ReceiveInteraction { values, delivery, .. } => {
                Some(Heard::Message(self.payload.read(values.iter(), time(delivery))?))
            }
            Callback::TimeAdvanceGrant { time } => Some(Heard::Grant(time.as_f64())),
            Callback::DiscoverObjectInstance { object, name, .. } => {
                ensure!(self.discovered.insert(object), "{name} was discovered twice");
                None
            }
            Callback::CallRefused { error } => return Err(error.into()),
            Callback::ConnectionLost { reason } => bail!("connection lost: {reason}"),
            _ => None,
        })
    }
}
