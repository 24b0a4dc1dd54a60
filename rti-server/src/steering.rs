//! Carrying out an operator's orders.

use std::collections::BTreeMap;

use fom::{
    Fom,
    encoding::dynamic::{Layouts, Value},
};
use rti_core::{Federation, Outbox};
use rti_protocol::{admin::*, *};

use crate::{Directory, room::Door};

impl Directory {
    /// How a federation is being steered.
    pub async fn steering(&self, federation: &str) -> Result<Steering> {
        self.find(federation)?.inspect(Federation::steering).await
    }

    /// Has a federation do what an operator orders.
    pub async fn steer(&self, federation: &str, order: Order) -> Result<Steering> {
        let room = self.find(federation);
        match order {
            Order::Create { modules, mim, time_type } => {
                let module = |file: ModuleFile| FomModule::new(file.name, file.content);
                let (modules, mim) = (modules.into_iter().map(module).collect(), mim.map(module));
                let if_absent = false;
                let create = ExecutionCall::CreateFederationExecution {
                    federation: federation.into(),
                    modules,
                    mim,
                    time_type,
                    if_absent,
                };
                self.clone().answer(create).await.map(|_| Steering::default())
            }
            Order::Destroy { evict } => {
                let room = room?;
                let members = room.survey(Federation::federates).await?;
                for member in members.into_iter().filter(|_| evict) {
                    // It may have left meanwhile. One that has stayed makes the next step fail.
                    let _ = room.evict(member.name, "an operator is destroying it".into()).await;
                }
                room.destroy().await.map(|()| Steering::default())
            }
            Order::Evict { federate, reason } => {
                let (room, reason) = (room?, reason.unwrap_or("an operator has evicted it".into()));
                room.evict(federate, reason).await?;
                room.inspect(Federation::steering).await
            }
            Order::Save { label, time } => {
                act(&room?, move |it, out| it.order_save(label, time.map(Into::into), out)).await
            }
            Order::Restore { label } => act(&room?, |it, out| it.order_restore(label, out)).await,
            Order::Abort {} => act(&room?, |it, out| it.order_abort(out)).await,
            Order::Pause {} => act(&room?, |it, out| it.pause_time(out)).await,
            Order::Step {} => act(&room?, |it, out| it.step_time(out)).await,
            Order::Break { time } => {
                act(&room?, move |it, out| it.break_time(time.into(), out)).await
            }
            Order::Resume {} => act(&room?, |it, out| it.resume_time(out)).await,
            Order::Pace { rate } => act(&room?, move |it, out| it.pace_time(rate, out)).await,
            Order::Send { class, parameters, tag } => {
                let room = room?;
                let model = room.inspect(|it| it.model().clone()).await?;
                let (class, values) = encode(&model, &class, &parameters)?;
                let send = move |it: &mut Federation, out: &mut dyn Outbox| {
                    let receivers = Some(it.inject(class, values, Tag::from(&tag), out)?);
                    Ok(Steering { receivers, ..it.steering() })
                };
                room.act(send).await?
            }
        }
    }
}

async fn act(
    room: &Door,
    action: impl FnOnce(&mut Federation, &mut dyn Outbox) -> Result<()> + Send + 'static,
) -> Result<Steering> {
    room.act(|federation, out| action(federation, out).map(|()| federation.steering())).await?
}

fn encode(
    model: &Fom,
    class: &str,
    parameters: &BTreeMap<String, Value>,
) -> Result<(InteractionClassHandle, ParameterValues)> {
    let unknown = |error: fom::NameNotFound| Error::NameNotFound(error.to_string());
    let class = model.fdd().interaction_class_handle(class).map_err(unknown)?;
    let mut layouts = Layouts::new(model.model());
    let encode = |(name, value): (&String, &Value)| {
        let parameter = model.fdd().parameter_handle(class, name).map_err(unknown)?;
        let bytes = match model.parameter_datatype(parameter).and_then(|it| layouts.get(it).ok()) {
            Some(layout) => layout.to_bytes(value).map_err(|error| error.to_string()),
            None => value.as_bytes().map(Vec::from).ok_or_else(|| {
                "the FOM gives it no layout, so its value must be pairs of hex digits".into()
            }),
        };
        Ok((parameter, bytes.map_err(|it| Error::CouldNotEncode(format!("{name:?}: {it}")))?))
    };
    let values: ParameterValues = parameters.iter().map(encode).collect::<Result<_>>()?;
    wire::check_payload(values.size())?;
    Ok((class, values))
}
