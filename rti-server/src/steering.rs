//! Carrying out an operator's orders.

use std::collections::BTreeMap;

use fom::{
    Fom,
    encoding::dynamic::{Layouts, Value},
};
use rti_core::Federation;
use rti_protocol::{admin::*, *};

use crate::{Directory, directory::Caller, room::Intervention};

impl Directory {
    /// How a federation is being steered.
    pub async fn steering(&self, federation: &str) -> Result<Steering> {
        self.find(federation)?.inspect(Federation::steering).await
    }

    /// Has a federation do what an operator orders.
    pub async fn steer(&self, federation: &str, order: Order) -> Result<Steering> {
        let room = self.find(federation);
        let order_execution = async |call| {
            self.clone().answer(call, Caller::Operator).await.map(|_| Steering::default())
        };
        let intervention = match order {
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
                return order_execution(create).await;
            }
            Order::Destroy { evict } => {
                let members = self.federates(federation).await.unwrap_or_default();
                for FederateStatus { name: federate, .. } in members.into_iter().filter(|_| evict) {
                    let reason = "an operator is destroying it".into();
                    // It may have left meanwhile. One that has stayed makes the next step fail.
                    let _ = room.clone()?.intervene(Intervention::Evict { federate, reason }).await;
                }
                let destroy =
                    ExecutionCall::DestroyFederationExecution { federation: federation.into() };
                return order_execution(destroy).await;
            }
            Order::Evict { federate, reason } => {
                let reason = reason.unwrap_or("an operator has evicted it".into());
                Intervention::Evict { federate, reason }
            }
            Order::Save { label, time } => Intervention::Save { label, time: time.map(Into::into) },
            Order::Restore { label } => Intervention::Restore { label },
            Order::Abort {} => Intervention::Abort,
            Order::Pause {} => Intervention::Pause,
            Order::Step {} => Intervention::Step,
            Order::Break { time } => Intervention::Break(time.into()),
            Order::Resume {} => Intervention::Resume,
            Order::Pace { rate } => Intervention::Pace(rate),
            Order::Send { class, parameters, tag } => {
                let model = room.clone()?.inspect(|it| it.model().clone()).await?;
                let (class, values) = encode(&model, &class, &parameters)?;
                Intervention::Send { class, values, tag: Tag::from(&tag) }
            }
        };
        room?.intervene(intervention).await
    }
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
