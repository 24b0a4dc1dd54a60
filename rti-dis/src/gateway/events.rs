//! Interactions, in both directions.

use federate_sdk::{Federate, InteractionClassHandle, ParameterHandle, ParameterValues};

use super::classes::found;
use crate::{
    Result,
    counts::Skip,
    dis::Pdu,
    rpr::{Binding, Event, Names, management::*, signal::*, warfare::*},
};

/// An [`Event`] with its handles, whatever its type.
trait Mapping: Send + Sync {
    fn values(&self, pdu: &Pdu, names: &Names) -> Option<ParameterValues>;
    fn pdu(&self, values: &ParameterValues, names: &Names) -> Result<Pdu, Skip>;
}

impl<T: Event> Mapping for Binding<T, ParameterHandle> {
    fn values(&self, pdu: &Pdu, names: &Names) -> Option<ParameterValues> {
        Some(self.write(&T::of(pdu, names)?, self.all()))
    }

    fn pdu(&self, values: &ParameterValues, names: &Names) -> Result<Pdu, Skip> {
        let mut event = T::default();
        self.read(&mut event, values).1.map_or_else(|| event.pdu(names), Err)
    }
}

/// The interaction classes that the federation has.
#[derive(Default)]
pub struct Events(Vec<(InteractionClassHandle, Box<dyn Mapping>)>);

impl Events {
    /// Publishes and subscribes. What the federation does not have is added to `lacking`.
    pub async fn declare(federate: &mut Federate, lacking: &mut Vec<String>) -> Result<Self> {
        let mut events = Self::default();
        events.add::<Fire>(federate, lacking).await?;
        events.add::<Detonation>(federate, lacking).await?;
        events.add::<Collision>(federate, lacking).await?;
        events.add::<Audio>(federate, lacking).await?;
        events.add::<RawBinary>(federate, lacking).await?;
        events.add::<ApplicationSpecific>(federate, lacking).await?;
        events.add::<DatabaseIndex>(federate, lacking).await?;
        events.add::<StartResume>(federate, lacking).await?;
        events.add::<StopFreeze>(federate, lacking).await?;
        events.add::<Acknowledge>(federate, lacking).await?;
        events.add::<CreateEntity>(federate, lacking).await?;
        events.add::<RemoveEntity>(federate, lacking).await?;
        Ok(events)
    }

    async fn add<T: Event>(
        &mut self,
        federate: &mut Federate,
        lacking: &mut Vec<String>,
    ) -> Result<()> {
        let Some(class) = found(federate.get_interaction_class_handle(T::CLASS).await)? else {
            lacking.push(T::CLASS.into());
            return Ok(());
        };
        let mut members = Vec::new();
        for member in T::members() {
            match found(federate.get_parameter_handle(class, member.name).await)? {
                Some(parameter) => members.push((parameter, member)),
                None => lacking.push(format!("{}.{}", T::CLASS, member.name)),
            }
        }
        federate.publish_interaction_class(class).await?;
        federate.subscribe_interaction_class(class).await?;
        self.0.push((class, Box::new(Binding::new(members))));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn interaction(
        &self,
        pdu: &Pdu,
        names: &Names,
    ) -> Option<(InteractionClassHandle, ParameterValues)> {
        self.0.iter().find_map(|(class, mapping)| Some((*class, mapping.values(pdu, names)?)))
    }

    pub fn pdu(
        &self,
        class: InteractionClassHandle,
        values: &ParameterValues,
        names: &Names,
    ) -> Option<Result<Pdu, Skip>> {
        let (_, mapping) = self.0.iter().find(|(handle, _)| *handle == class)?;
        Some(mapping.pdu(values, names))
    }
}
