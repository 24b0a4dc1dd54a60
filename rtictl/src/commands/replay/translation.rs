//! From a recording's handles to those of the federation that it is played into, by their names.

use anyhow::{Context, Result};
use federate_sdk::*;

const UNKNOWN: &str = "the recording uses a handle that its FOM lacks";

#[derive(Clone, Copy)]
pub struct Translation<'a> {
    pub from: &'a Fdd,
    pub to: &'a Fdd,
}

impl Translation<'_> {
    pub fn object_class(self, class: ObjectClassHandle) -> Result<ObjectClassHandle> {
        Ok(self.to.object_class_handle(&self.from.object_class(class).context(UNKNOWN)?.name)?)
    }

    pub fn interaction_class(
        self,
        class: InteractionClassHandle,
    ) -> Result<InteractionClassHandle> {
        let name = &self.from.interaction_class(class).context(UNKNOWN)?.name;
        Ok(self.to.interaction_class_handle(name)?)
    }

    pub fn attributes(self, values: &AttributeValues) -> Result<AttributeValues> {
        rekey(values, |handle| {
            let attribute = self.from.attribute(handle).context(UNKNOWN)?;
            Ok(self.to.attribute_handle(self.object_class(attribute.class)?, &attribute.name)?)
        })
    }

    pub fn parameters(self, values: &ParameterValues) -> Result<ParameterValues> {
        rekey(values, |handle| {
            let parameter = self.from.parameter(handle).context(UNKNOWN)?;
            Ok(self
                .to
                .parameter_handle(self.interaction_class(parameter.class)?, &parameter.name)?)
        })
    }

    pub fn dimension(self, dimension: DimensionHandle) -> Result<DimensionHandle> {
        Ok(self.to.dimension_handle(&self.from.dimension(dimension).context(UNKNOWN)?.name)?)
    }

    pub fn transportation(
        self,
        handle: TransportationTypeHandle,
    ) -> Result<TransportationTypeHandle> {
        Ok(self
            .to
            .transportation_handle(&self.from.transportation(handle).context(UNKNOWN)?.name)?)
    }

    pub fn is_moms(self, class: InteractionClassHandle) -> bool {
        self.from.interaction_class(class).is_some_and(|class| fom::omt::is_in_mom(&class.name))
    }
}

fn rekey<H: Key>(values: &Values<H>, handle: impl Fn(H) -> Result<H>) -> Result<Values<H>> {
    values.iter().map(|(recorded, bytes)| Ok((handle(recorded)?, bytes))).collect()
}
