//! `handover`: two federates acquire one object's attribute after another from each other.

use anyhow::{Result, ensure};
use federate_sdk::Callback;

use crate::{api::call, federate::Federate, measurement::Measurement};

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.in_turn(Federate::join).await?;
    let entity = federate.publish_entity().await?;
    federate.subscribe_entity().await?;
    let objects = federate.populate(entity).await?;

    let mut turns = (0..).flat_map(|round| objects.iter().map(move |&object| (round % 2, object)));
    let pass = async |federate: &mut Federate<'_>, count| {
        let mut acquired = 0;
        for (owner, due) in turns.by_ref().take(count as usize) {
            let owns = owner == federate.index;
            if !owns {
                call!(federate.rti, attribute_ownership_acquisition(due, [entity.data], ""))?;
            }
            let (object, mut attributes) =
                loop {
                    match call!(federate.rti, next_callback())? {
                        Callback::RequestAttributeOwnershipRelease {
                            object, attributes, ..
                        } if owns => break (object, attributes),
                        Callback::AttributeOwnershipAcquisitionNotification {
                            object,
                            attributes,
                            ..
                        } if !owns => break (object, attributes),
                        other => federate.pass_over(other)?,
                    }
                };
            if owns {
                attributes = call!(
                    federate.rti,
                    attribute_ownership_divestiture_if_wanted(object, &attributes, "")
                )?;
            }
            let is_right = object == due && attributes == [entity.data].into();
            ensure!(is_right, "{attributes:?} of {object:?} changed hands, when {due:?} was due");
            acquired += u64::from(!owns);
        }
        Ok(acquired)
    };
    federate.time(pass).await
}
