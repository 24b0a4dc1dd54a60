//! The object model of a run: `model.xml` with switches, a default range and a time type by chance.

use fom::{Fom, Switches};
use rti_protocol::*;

use crate::dice::Dice;

pub const PRIVILEGE: AttributeHandle = AttributeHandle::PRIVILEGE_TO_DELETE;
pub const DIMENSIONS: usize = 5;

const SWITCHES: [&str; 9] = [
    "autoProvide",
    "conveyRegionDesignatorSets",
    "attributeScopeAdvisory",
    "attributeRelevanceAdvisory",
    "objectClassRelevanceAdvisory",
    "interactionRelevanceAdvisory",
    "delaySubscriptionEvaluation",
    "advisoriesUseKnownClass",
    "nonRegulatedGrant",
];

pub struct Model {
    pub fom: Fom,
    pub switches: Switches,
    pub time_type: TimeType,
    /// `Vehicle`, and its subclass `Aircraft`.
    pub classes: [ObjectClassHandle; 2],
    /// The privilege first, and the one that only aircraft have last.
    attributes: [AttributeHandle; 5],
    /// `Signal`, its subclass `Order`, and `Flash`.
    pub interactions: [InteractionClassHandle; 3],
    /// The last is for aircraft and orders only.
    pub dimensions: [Dimension; DIMENSIONS],
    /// The only attribute and the only interaction that ever go best-effort.
    pub lossy: (AttributeHandle, InteractionClassHandle),
}

pub struct Dimension {
    pub handle: DimensionHandle,
    pub upper_bound: u32,
    pub default: Option<RangeBounds>,
}

impl Model {
    pub fn new(dice: &mut Dice) -> Self {
        let switches = SWITCHES.map(|name| format!("<{name} isEnabled=\"{}\"/>", dice.flip()));
        let text = include_str!("model.xml")
            .replace("{switches}", &switches.concat())
            .replace("{band}", dice.one_of(&["Excluded", "[2..5)"]));
        let fom = rti_core::create_model(&[FomModule::new("model.xml", text)], None).unwrap();
        let fdd = fom.fdd().clone();
        let classes =
            ["Vehicle", "Vehicle.Aircraft"].map(|it| fdd.object_class_handle(it).unwrap());
        let attributes =
            ["HLAprivilegeToDeleteObject", "Position", "Callsign", "Glint", "Altitude"]
                .map(|name| fdd.attribute_handle(classes[1], name).unwrap());
        let interactions =
            ["Signal", "Signal.Order", "Flash"].map(|it| fdd.interaction_class_handle(it).unwrap());
        let dimensions = ["X", "Y", "Band", "Side", "Z"].map(|name| {
            let handle = fdd.dimension_handle(name).unwrap();
            let fom::Dimension { upper_bound, default_range, .. } = fdd.dimension(handle).unwrap();
            let default = default_range.clone().map(Into::into);
            Dimension { handle, upper_bound: *upper_bound, default }
        });
        Self {
            fom,
            switches: fdd.switches(),
            time_type: dice.one_of(&[TimeType::Float64, TimeType::Integer64]),
            lossy: (attributes[3], interactions[2]),
            classes,
            attributes,
            interactions,
            dimensions,
        }
    }

    pub fn attributes(&self, class: ObjectClassHandle) -> &[AttributeHandle] {
        &self.attributes[..if class == self.classes[1] { 5 } else { 4 }]
    }

    /// `class` and its superclasses, nearest first.
    pub fn lineage(&self, class: ObjectClassHandle) -> impl Iterator<Item = ObjectClassHandle> {
        std::iter::once(class).chain((class == self.classes[1]).then_some(self.classes[0]))
    }

    /// `class` and its superclasses, nearest first.
    pub fn interaction_lineage(
        &self,
        class: InteractionClassHandle,
    ) -> impl Iterator<Item = InteractionClassHandle> {
        let [signal, order, _] = self.interactions;
        std::iter::once(class).chain((class == order).then_some(signal))
    }

    pub fn object_dimensions(&self, class: ObjectClassHandle) -> &[Dimension] {
        &self.dimensions[..if class == self.classes[1] { 5 } else { 4 }]
    }

    pub fn interaction_dimensions(&self, class: InteractionClassHandle) -> &[Dimension] {
        let index = self.interactions.iter().position(|&it| it == class);
        &self.dimensions[..index.map_or(0, |index| [4, 5, 0][index])]
    }
}
