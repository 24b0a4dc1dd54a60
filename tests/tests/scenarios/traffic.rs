//! Numbered interactions, for the scenarios that count what arrives.

use crate::prelude::*;

/// Interactions of one class and size. Their tags count up from zero.
pub struct Series {
    pub class: InteractionClassHandle,
    pub values: ParameterValues,
}

impl Series {
    /// For a federation of the sample module, whose handles follow from its content.
    pub fn new(class: &str, size: usize) -> Outcome<Self> {
        let FomModule { name, content, .. } = sample_module();
        let fdd = fom::Fom::merge(&[fom::Module::parse(&name, &content)?], None)?.fdd().clone();
        let class = fdd.interaction_class_handle(class)?;
        Ok(Self { class, values: [(fdd.parameter_handle(class, "Data")?, vec![7; size])].into() })
    }

    pub fn send(&self, sender: &mut Actor, count: u32) -> Result<()> {
        (0..count)
            .try_for_each(|n| sender.send_interaction(self.class, &self.values, &n.to_be_bytes()))
    }

    pub async fn send_one(&self, sender: &mut Federate, number: u32) -> Result<()> {
        sender.send_interaction(self.class, &self.values, &number.to_be_bytes()).await
    }
}

/// An interaction's place in its series.
#[track_caller]
pub fn number(callback: &Callback) -> u32 {
    match callback {
        ReceiveInteraction { tag, .. } => u32::from_be_bytes(tag[..].try_into().unwrap()),
        other => panic!("expected an interaction, but heard {other:?}"),
    }
}

/// Asserts that the next callbacks are a whole series, in order.
#[track_caller]
pub fn hears_series(receiver: &mut Actor, count: u32) {
    for expected in 0..count {
        let callback = receiver.next_callback_within(PATIENCE).unwrap();
        assert_eq!(callback.as_ref().map(number), Some(expected), "of {count}");
    }
}

/// An async member that publishes and subscribes to `Note`.
pub async fn async_member(rti: &Rti, name: &str) -> Result<Federate> {
    let mut federate = Federate::connect(rti.address()).await?;
    federate.create_or_join(&rti.federation().spec(), name, Federation::FEDERATE_TYPE).await?;
    let note = federate.get_interaction_class_handle("Note").await?;
    federate.publish_interaction_class(note).await?;
    federate.subscribe_interaction_class(note).await?;
    Ok(federate)
}
