//! Declaration management calls. They take effect at once, whatever the logical time.

use rti_protocol::{rules::*, *};

use super::Federation;
use crate::Outbox;

impl Federation {
    pub(super) fn declaration_call(
        &mut self,
        federate: FederateHandle,
        call: &DeclarationCall,
        out: &mut dyn Outbox,
    ) -> Result<()> {
        use DeclarationCall::*;
        let (fdd, declarations) = (&*self.fdd, &mut self.declarations);
        match *call {
            SubscribeObjectClassAttributes { class, ref attributes, active: _ } => {
                check_attributes(fdd, class, attributes)?;
                declarations.change_subscription(federate, class, |old| old.union(attributes));
                self.discover_subtree(federate, class, out);
            }
            // Dropping a class can uncover a subscription higher up, and so cause discoveries.
            UnsubscribeObjectClass { class } => {
                check_attributes(fdd, class, [])?;
                declarations.change_subscription(federate, class, |_| HandleSet::default());
                self.discover_subtree(federate, class, out);
            }
            UnsubscribeObjectClassAttributes { class, ref attributes } => {
                check_attributes(fdd, class, attributes)?;
                declarations.change_subscription(federate, class, |old| old.difference(attributes));
                self.discover_subtree(federate, class, out);
            }
            SubscribeInteractionClass { class, active: _ } => {
                check_interaction_class(fdd, class)?;
                declarations.subscribe_interaction(federate, class);
            }
            UnsubscribeInteractionClass { class } => {
                check_interaction_class(fdd, class)?;
                declarations.unsubscribe_interaction(federate, class);
            }
            PublishObjectClassAttributes { .. }
            | UnpublishObjectClass { .. }
            | UnpublishObjectClassAttributes { .. }
            | PublishInteractionClass { .. }
            | UnpublishInteractionClass { .. }
            | ChangeDefaultAttributeOrderType { .. }
            | ChangeInteractionOrderType { .. } => {
                if let Some((class, gone)) =
                    declarations.publications_mut(federate).apply(fdd, call)?
                {
                    self.disown(federate, class, &gone);
                }
            }
        }
        Ok(())
    }

    /// Ends `federate`'s ownership of `attributes` in the objects that it knows as `class`.
    fn disown(
        &mut self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        attributes: &AttributeHandleSet,
    ) {
        for object in self.objects.known_by(federate) {
            if self.objects[object].known_class(federate) == Some(class) {
                self.objects.change_owned(federate, object, |owned| owned.without(attributes));
            }
        }
    }
}
