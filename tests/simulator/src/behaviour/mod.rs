//! What federates call. Most calls fit what the federate has seen, and a few are wrong.

pub mod cooperation;
mod declarations;
mod federation;
mod objects;
mod ownership;
mod regions;
mod time;

use std::collections::VecDeque;

use rti_protocol::{rules::Clock, *};

use crate::{
    dice::Dice,
    model::Model,
    view::{Known, View},
};

type Group = fn(&mut Turn<'_>) -> Option<Call>;

/// The character of a run. One that leaves out some services gets deeper into the others.
pub struct Temper {
    groups: Vec<(Group, u32)>,
    /// How many regions a federate starts with.
    regions: u32,
    /// Times and lookaheads are multiples of this.
    unit: f64,
    /// The latest time that any call has named.
    pub horizon: f64,
    /// The latest tag.
    tags: u64,
}

impl Temper {
    pub fn new(model: &Model, dice: &mut Dice) -> Self {
        let usual: [(Group, u32); 12] = [
            (declarations::publish, 10),
            (declarations::subscribe, 15),
            (objects::begin_or_end, 30),
            (objects::request, 10),
            (objects::name, 5),
            (ownership::call, 60),
            (regions::call, 30),
            (time::change_role, 10),
            (time::retract, 10),
            (federation::synchronize_or_switch, 5),
            (federation::save_or_restore, 4),
            (federation::resign, 1),
        ];
        let mut groups =
            usual.map(|(group, weight)| (group, weight * dice.one_of(&[0, 1, 1, 3]))).to_vec();
        groups.extend([(objects::send as Group, 100), (time::advance, dice.one_of(&[20, 80]))]);
        let unit = match model.time_type {
            TimeType::Float64 => dice.one_of(&[1.0, 0.25, 0.1]),
            TimeType::Integer64 => 1.0,
        };
        Self { groups, regions: dice.one_of(&[0, 3, 12]), unit, horizon: 0.0, tags: 0 }
    }
}

/// One federate's turn to choose.
pub struct Turn<'a> {
    pub dice: &'a mut Dice,
    pub temper: &'a mut Temper,
    pub model: &'a Model,
    pub view: &'a View,
    pub clock: &'a Clock,
    pub plan: &'a mut VecDeque<Call>,
}

impl<'a> Turn<'a> {
    /// Plans what a federate does first.
    pub fn settle_in(&mut self) {
        self.plan.clear();
        regions::settle_in(self);
        declarations::settle_in(self);
        time::settle_in(self);
    }

    /// Plans an answer to a callback, or none.
    pub fn react(&mut self, callback: &Callback) {
        let answer = ownership::answer(self, callback);
        self.plan.extend(answer);
    }

    pub fn next_call(&mut self) -> Option<Call> {
        if self.view.is_paused() && !self.blunders() {
            return federation::take_part(self);
        }
        self.plan.pop_front().or_else(|| self.any_call())
    }

    pub fn any_call(&mut self) -> Option<Call> {
        self.dice.weighted(&self.temper.groups)(self)
    }

    fn blunders(&mut self) -> bool {
        self.dice.one_in(25)
    }

    /// Each message has a higher number than those before it.
    fn tag(&mut self) -> Tag {
        self.temper.tags += 1;
        self.temper.tags.to_string().into_bytes().into()
    }

    fn class(&mut self) -> ObjectClassHandle {
        self.dice.one_of(&self.model.classes)
    }

    fn interaction(&mut self) -> InteractionClassHandle {
        self.dice.one_of(&self.model.interactions)
    }

    fn attributes(&mut self, class: ObjectClassHandle) -> AttributeHandleSet {
        let class = if self.blunders() { self.model.classes[1] } else { class };
        self.dice.some(self.model.attributes(class))
    }

    /// A known object, with some of the attributes that `fitting` gives for it.
    fn object(
        &mut self,
        fitting: impl Fn(&Known) -> AttributeHandleSet,
    ) -> Option<(ObjectInstanceHandle, AttributeHandleSet)> {
        let (&object, known) = self.dice.pick(self.view.objects.iter())?;
        if self.blunders() {
            let serial = object.serial - self.dice.within(0..2);
            return Some((ObjectInstanceHandle { serial, ..object }, self.attributes(known.class)));
        }
        let attributes: AttributeHandleSet = self.dice.some(&fitting(known));
        (!attributes.is_empty()).then_some((object, attributes))
    }

    fn any_object(&mut self) -> Option<(ObjectInstanceHandle, AttributeHandleSet)> {
        let model = self.model;
        self.object(|known| model.attributes(known.class).into())
    }

    fn owned_object(&mut self) -> Option<(ObjectInstanceHandle, AttributeHandleSet)> {
        self.object(|known| known.owned.clone())
    }

    fn order(&mut self) -> OrderType {
        self.dice.one_of(&[OrderType::Receive, OrderType::TimeStamp, OrderType::TimeStamp])
    }

    fn transportation(&mut self) -> TransportationTypeHandle {
        self.dice
            .one_of(&[TransportationTypeHandle::RELIABLE, TransportationTypeHandle::BEST_EFFORT])
    }
}
