//! Knowing the other versions of the RPR FOM, which have the same names for other encodings.

use federate_sdk::Federate;

use super::classes::found;
use crate::{Error, Result};

/// Attributes that only another version has, since a federate is not told the datatypes. Each module
/// whose values would be misread has one.
const SIGNS: [(u8, &str, &str); 4] = [
    (1, "BaseEntity", "WorldLocation"),
    (3, "BaseEntity.PhysicalEntity", "VariableParametersArray"),
    (3, "BaseEntity.EnvironmentalEntity", "IEDPresenceIndicator"),
    (3, "EmbeddedSystem.RadioTransmitter", "RFModulationSystemParameters"),
];

pub async fn check(federate: &mut Federate, federation: &str) -> Result<()> {
    for (version, path, attribute) in SIGNS {
        if let Some(class) = found(federate.get_object_class_handle(path).await)?
            && found(federate.get_attribute_handle(class, attribute).await)?.is_some()
        {
            let (federation, sign) = (federation.into(), format!("{path}.{attribute}"));
            return Err(Error::OtherVersion { federation, version, sign });
        }
    }
    Ok(())
}
