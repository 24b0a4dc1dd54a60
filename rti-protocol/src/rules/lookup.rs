//! Questions that the object model alone answers.

use crate::*;

/// Answers a look-up.
pub fn look_up(fdd: &Fdd, call: &LookupCall) -> Result<Reply> {
    use LookupCall::*;
    let not_found = |error: fom::NameNotFound| Error::NameNotFound(error.to_string());
    let object_class = |class| {
        fdd.object_class(class)
            .ok_or_else(|| Error::InvalidObjectClassHandle(unknown("object class", class)))
    };
    let interaction_class = |class| {
        fdd.interaction_class(class).ok_or_else(|| {
            Error::InvalidInteractionClassHandle(unknown("interaction class", class))
        })
    };
    Ok(match *call {
        GetObjectClassHandle { ref name } => {
            fdd.object_class_handle(name).map_err(not_found)?.into()
        }
        GetObjectClassName { class } => object_class(class)?.name.clone().into(),
        GetAttributeHandle { class, ref name } => {
            object_class(class)?;
            fdd.attribute_handle(class, name).map_err(not_found)?.into()
        }
        GetAttributeName { class, attribute } => {
            object_class(class)?;
            let found = fdd
                .attribute(attribute)
                .ok_or_else(|| Error::InvalidAttributeHandle(unknown("attribute", attribute)))?;
            check_attributes(fdd, class, [attribute])?;
            found.name.clone().into()
        }
        GetUpdateRateValue { ref designator } => {
            update_rate(fdd, designator)?.unwrap_or(0.0).into()
        }
        GetInteractionClassHandle { ref name } => {
            fdd.interaction_class_handle(name).map_err(not_found)?.into()
        }
        GetInteractionClassName { class } => interaction_class(class)?.name.clone().into(),
        GetParameterHandle { class, ref name } => {
            interaction_class(class)?;
            fdd.parameter_handle(class, name).map_err(not_found)?.into()
        }
        GetParameterName { class, parameter } => {
            interaction_class(class)?;
            let found = fdd
                .parameter(parameter)
                .ok_or_else(|| Error::InvalidParameterHandle(unknown("parameter", parameter)))?;
            check_parameters(fdd, class, [parameter])?;
            found.name.clone().into()
        }
        GetOrderType { ref name } => [OrderType::Receive, OrderType::TimeStamp]
            .into_iter()
            .find(|&order| order_name(order) == name)
            .ok_or_else(|| {
                Error::InvalidOrderName(format!(r#"{name:?} is neither "Receive" nor "TimeStamp""#))
            })?
            .into(),
        GetOrderName { order } => order_name(order).to_owned().into(),
        GetTransportationTypeHandle { ref name } => fdd
            .transportation_handle(name)
            .map_err(|error| Error::InvalidTransportationName(error.to_string()))?
            .into(),
        GetTransportationTypeName { transportation } => {
            check_transportation(fdd, transportation)?.name.clone().into()
        }
        GetAvailableDimensionsForObjectClass { class } => {
            object_class(class)?;
            HandleSet::from(fdd.object_class_dimensions(class)).into()
        }
        GetAvailableDimensionsForInteractionClass { class } => {
            interaction_class(class)?;
            HandleSet::from(fdd.interaction_class_dimensions(class)).into()
        }
        GetDimensionHandle { ref name } => fdd.dimension_handle(name).map_err(not_found)?.into(),
        GetDimensionName { dimension } => check_dimension(fdd, dimension)?.name.clone().into(),
        GetDimensionUpperBound { dimension } => check_dimension(fdd, dimension)?.upper_bound.into(),
        NormalizeServiceGroup { group } => (group as u32).into(),
        NormalizeObjectClassHandle { class } => object_class(class).map(|_| class.0)?.into(),
        NormalizeInteractionClassHandle { class } => {
            interaction_class(class).map(|_| class.0)?.into()
        }
    })
}

fn order_name(order: OrderType) -> &'static str {
    match order {
        OrderType::Receive => "Receive",
        OrderType::TimeStamp => "TimeStamp",
    }
}

fn unknown(kind: &str, handle: impl std::fmt::Display) -> String {
    format!("the FOM has no {kind} with handle {handle}")
}

/// An attribute as error messages call it.
pub fn attribute_name(fdd: &Fdd, attribute: AttributeHandle) -> String {
    fdd.attribute(attribute).map_or(attribute.to_string(), |found| format!("{:?}", found.name))
}

/// An object class as error messages call it.
pub fn object_class_name(fdd: &Fdd, class: ObjectClassHandle) -> String {
    fdd.object_class(class).map_or(class.to_string(), |found| format!("{:?}", found.name))
}

/// Checks that `class` exists and has all of `attributes`.
pub fn check_attributes(
    fdd: &Fdd,
    class: ObjectClassHandle,
    attributes: impl IntoIterator<Item = AttributeHandle>,
) -> Result<()> {
    if fdd.object_class(class).is_none() {
        return Err(Error::ObjectClassNotDefined(unknown("object class", class)));
    }
    match attributes.into_iter().find(|&attribute| !fdd.has_attribute(class, attribute)) {
        None => Ok(()),
        Some(attribute) => Err(Error::AttributeNotDefined(format!(
            "object class {} has no attribute {}",
            object_class_name(fdd, class),
            attribute_name(fdd, attribute)
        ))),
    }
}

/// Checks that `class` exists.
pub fn check_interaction_class(
    fdd: &Fdd,
    class: InteractionClassHandle,
) -> Result<&fom::InteractionClass> {
    fdd.interaction_class(class)
        .ok_or_else(|| Error::InteractionClassNotDefined(unknown("interaction class", class)))
}

pub(super) fn check_parameters(
    fdd: &Fdd,
    class: InteractionClassHandle,
    parameters: impl IntoIterator<Item = ParameterHandle>,
) -> Result<()> {
    let name = &check_interaction_class(fdd, class)?.name;
    match parameters.into_iter().find(|&parameter| !fdd.has_parameter(class, parameter)) {
        None => Ok(()),
        Some(parameter) => Err(Error::InteractionParameterNotDefined(format!(
            "interaction class {name:?} has no parameter {}",
            fdd.parameter(parameter).map_or(parameter.to_string(), |p| format!("{:?}", p.name))
        ))),
    }
}

/// Checks that the FOM lets all of `interactions` be directed at objects of `class`.
pub fn check_directed(
    fdd: &Fdd,
    class: ObjectClassHandle,
    interactions: impl IntoIterator<Item = InteractionClassHandle>,
) -> Result<()> {
    check_attributes(fdd, class, [])?;
    let available = fdd.directed_interactions(class);
    match interactions.into_iter().find(|interaction| !available.contains(interaction)) {
        None => Ok(()),
        Some(interaction) => Err(Error::InteractionClassNotDefined(format!(
            "the FOM does not list {:?} as a directed interaction of {}",
            check_interaction_class(fdd, interaction)?.name,
            object_class_name(fdd, class)
        ))),
    }
}

/// The transportation type that serves for `transportation`. One that a FOM defines for itself is
/// served by the standard one of the same reliability.
#[inline]
pub fn serving(
    fdd: &Fdd,
    transportation: TransportationTypeHandle,
) -> Result<TransportationTypeHandle> {
    Ok(match check_transportation(fdd, transportation)?.reliable {
        true => TransportationTypeHandle::RELIABLE,
        false => TransportationTypeHandle::BEST_EFFORT,
    })
}

fn check_transportation(
    fdd: &Fdd,
    transportation: TransportationTypeHandle,
) -> Result<&fom::Transportation> {
    fdd.transportation(transportation).ok_or_else(|| {
        Error::InvalidTransportationTypeHandle(unknown("transportation", transportation))
    })
}

pub(super) fn check_dimension(fdd: &Fdd, dimension: DimensionHandle) -> Result<&fom::Dimension> {
    fdd.dimension(dimension)
        .ok_or_else(|| Error::InvalidDimensionHandle(unknown("dimension", dimension)))
}

/// The rate in Hz that `designator` names, or `None` for the full rate.
pub fn update_rate(fdd: &Fdd, designator: &str) -> Result<Option<f64>> {
    if designator.is_empty() || designator == "HLAdefault" {
        return Ok(None);
    }
    match fdd.update_rate(designator) {
        Ok(rate) => Ok(Some(rate).filter(|&rate| rate > 0.0)),
        Err(error) => Err(Error::InvalidUpdateRateDesignator(error.to_string())),
    }
}
