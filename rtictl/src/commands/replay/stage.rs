//! Sending each recorded message as it was sent: by its sender, in its order and transportation, and
//! with its regions. What it takes to be allowed to is done on the way.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use anyhow::{Context, Result};
use federate_sdk::*;
use rti_protocol::tap::{Content, Event, Message, Sighting};

use super::{
    cast::{Cast, Role},
    object::{Attribute, Manner, Object, create_regions},
    survey::Survey,
    translation::Translation,
};

const PRIVILEGE: AttributeHandle = AttributeHandle::PRIVILEGE_TO_DELETE;

pub struct Stage {
    pub cast: Cast,
    model: Arc<Fdd>,
    /// By recorded handle.
    objects: BTreeMap<ObjectInstanceHandle, Object>,
    declared: HashSet<(Role, Declaration)>,
    interactions: HashMap<(Role, InteractionClassHandle), Manner>,
    /// The messages that will be retracted, once they are sent, and the objects that they delete.
    retractable: HashMap<(FederateHandle, u64), Option<Sent>>,
}

type Sent = (MessageRetractionHandle, Option<ObjectInstanceHandle>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Declaration {
    Publishes(ObjectClassHandle),
    Discovers(ObjectClassHandle),
    Sends(InteractionClassHandle),
    Directs(ObjectClassHandle, InteractionClassHandle),
}

impl Stage {
    pub fn new(cast: Cast, survey: &Survey) -> Result<Self> {
        Ok(Self {
            model: cast.model()?,
            cast,
            objects: BTreeMap::new(),
            declared: HashSet::new(),
            interactions: HashMap::new(),
            retractable: survey.retracted.iter().map(|&message| (message, None)).collect(),
        })
    }

    pub fn play(&mut self, sighting: &Sighting) -> Result<()> {
        let (model, role) = (self.model.clone(), || self.cast.role(sighting.federate.as_deref()));
        let Some(recorded) = &sighting.model else { return self.clear() };
        let names = Translation { from: &recorded.fdd, to: &model };
        match sighting.event {
            Event::Registered { object, class, ref name, .. } => {
                self.register(role()?, object, names.object_class(class)?, name.as_deref())
            }
            Event::Sent(ref message) => self.send(role()?, message, names),
            Event::Retracted { federate, serial, .. } => {
                let Some(Some((message, deleted))) = self.retractable.remove(&(federate, serial))
                else {
                    return Ok(());
                };
                let role = role()?;
                self.cast.cue(role)?.retract(message)?;
                if let Some(object) = deleted {
                    find(&mut self.objects, object)?.is_deleted = false;
                }
                Ok(())
            }
            Event::Ended { object } => self.end(object),
            _ => Ok(()),
        }
    }

    /// Deletes the objects that are left.
    pub fn clear(&mut self) -> Result<()> {
        Vec::from_iter(self.objects.keys().copied()).into_iter().try_for_each(|it| self.end(it))
    }

    fn register(
        &mut self,
        role: Role,
        recorded: ObjectInstanceHandle,
        class: ObjectClassHandle,
        name: Option<&str>,
    ) -> Result<()> {
        self.declare(role, Declaration::Publishes(class))?;
        let stand_in = self.cast.cue(role)?;
        let handle = match name {
            Some(name) => {
                stand_in.reserve_object_instance_name(name)?;
                let registered = stand_in.register_object_instance_with_name(class, name);
                registered.with_context(|| format!("cannot register an object called {name:?}"))?
            }
            None => stand_in.register_object_instance(class)?,
        };
        let (attributes, latest, is_deleted) = Default::default();
        let object = Object { handle, class, registrar: role, attributes, latest, is_deleted };
        self.objects.insert(recorded, object);
        Ok(())
    }

    fn end(&mut self, recorded: ObjectInstanceHandle) -> Result<()> {
        let Some(object) = self.objects.get(&recorded) else { return Ok(()) };
        let (role, is_deleted) = (object.owner_of(PRIVILEGE), object.is_deleted);
        let deleted = if is_deleted { Ok(None) } else { self.delete(role, recorded, None) };
        self.objects.remove(&recorded);
        deleted.map(drop)
    }

    fn send(&mut self, role: Role, message: &Message, names: Translation<'_>) -> Result<()> {
        let manner = (message.order(), names.transportation(message.transportation)?);
        let (sent, deleted) = match message.content {
            Content::Update { object, ref values } => {
                let values = names.attributes(values)?;
                (self.update(role, object, values, manner, message, names)?, None)
            }
            // The handles in a command to the MOM mean nothing here.
            Content::Interaction { class, .. } if names.is_moms(class) => return Ok(()),
            Content::Interaction { class, ref values, .. } => {
                let class = names.interaction_class(class)?;
                let values = names.parameters(values)?;
                (self.interact(role, class, values, manner, message, names)?, None)
            }
            Content::Removal { object } => {
                (self.delete(role, object, Some(message))?, Some(object))
            }
        };
        if let Some(it) =
            message.serial.and_then(|it| self.retractable.get_mut(&(message.sender, it)))
        {
            *it = sent.map(|sent| (sent, deleted));
        }
        Ok(())
    }

    fn update(
        &mut self,
        role: Role,
        recorded: ObjectInstanceHandle,
        values: AttributeValues,
        manner: Manner,
        message: &Message,
        names: Translation<'_>,
    ) -> Result<Option<MessageRetractionHandle>> {
        let attributes = values.handles().collect();
        self.prepare(role, recorded, &attributes, manner)?;
        let (object, stand_in) = (find(&mut self.objects, recorded)?, self.cast.cue(role)?);
        object.place(stand_in, &attributes, message.regions.as_deref(), names)?;
        let (handle, tag) = (object.handle, &message.tag);
        let Some(time) = message.time else {
            return Ok(stand_in.update_attribute_values(handle, values, tag).map(|()| None)?);
        };
        let sent = stand_in.update_attribute_values_with_time(handle, values, tag, time)?;
        if sent.is_some() && object.latest.is_none_or(|latest| latest < time) {
            object.latest = Some(time);
        }
        Ok(sent)
    }

    fn delete(
        &mut self,
        role: Role,
        recorded: ObjectInstanceHandle,
        message: Option<&Message>,
    ) -> Result<Option<MessageRetractionHandle>> {
        let (mut time, mut order) =
            message.map_or((None, OrderType::Receive), |it| (it.time, it.order()));
        // In receive order it would overtake the updates that receivers have yet to be granted.
        if let (OrderType::Receive, Some(latest), Some(now)) =
            (order, find(&mut self.objects, recorded)?.latest, self.cast.time())
        {
            (time, order) = (Some(if latest > now { latest } else { now }), OrderType::TimeStamp);
        }
        self.prepare(
            role,
            recorded,
            &[PRIVILEGE].into(),
            (order, TransportationTypeHandle::RELIABLE),
        )?;
        let (object, stand_in) = (find(&mut self.objects, recorded)?, self.cast.cue(role)?);
        let tag = message.map(|it| it.tag.clone()).unwrap_or_default();
        object.is_deleted = true;
        Ok(match time {
            Some(time) => stand_in.delete_object_instance_with_time(object.handle, tag, time)?,
            None => stand_in.delete_object_instance(object.handle, tag).map(|()| None)?,
        })
    }

    fn interact(
        &mut self,
        role: Role,
        class: InteractionClassHandle,
        values: ParameterValues,
        manner: Manner,
        message: &Message,
        names: Translation<'_>,
    ) -> Result<Option<MessageRetractionHandle>> {
        let target = message.content.object().map(|it| find(&mut self.objects, it)).transpose()?;
        let target = target.map(|it| (it.handle, it.class, it.registrar));
        self.declare(role, Declaration::Sends(class))?;
        if let Some((_, known_as, registrar)) = target {
            self.declare(role, Declaration::Directs(known_as, class))?;
            self.discover(role, known_as, registrar)?;
        }
        if self.interactions.insert((role, class), manner) != Some(manner) {
            let stand_in = self.cast.cue(role)?;
            stand_in.change_interaction_order_type(class, manner.0)?;
            stand_in.request_interaction_transportation_type_change(class, manner.1)?;
            self.cast.catch_up(role)?;
        }
        let (it, tag) = (self.cast.cue(role)?, &message.tag);
        let regions = message.regions.as_deref().map(|ranges| create_regions(it, ranges, names));
        let regions = regions.transpose()?;
        let untimed = |()| None;
        let sent = match (target.map(|target| target.0), regions.clone(), message.time) {
            (Some(at), _, Some(time)) => {
                it.send_directed_interaction_with_time(class, at, values, tag, time)
            }
            (Some(at), _, None) => {
                it.send_directed_interaction(class, at, values, tag).map(untimed)
            }
            (None, Some(regions), Some(time)) => {
                it.send_interaction_with_regions_and_time(class, values, regions, tag, time)
            }
            (None, Some(regions), None) => {
                it.send_interaction_with_regions(class, values, regions, tag).map(untimed)
            }
            (None, None, Some(time)) => it.send_interaction_with_time(class, values, tag, time),
            (None, None, None) => it.send_interaction(class, values, tag).map(untimed),
        };
        regions.iter().flatten().try_for_each(|region| it.delete_region(region))?;
        Ok(sent?)
    }

    /// Has a stand-in own these attributes, and send them in this manner.
    fn prepare(
        &mut self,
        role: Role,
        recorded: ObjectInstanceHandle,
        attributes: &AttributeHandleSet,
        manner: Manner,
    ) -> Result<()> {
        self.take_over(role, recorded, attributes)?;
        let object = find(&mut self.objects, recorded)?;
        let differing: AttributeHandleSet = (attributes.iter())
            .filter(|&handle| {
                let default = self.model.attribute(handle).map(|it| (it.order, it.transportation));
                object.attribute(handle).manner.replace(manner).or(default) != Some(manner)
            })
            .collect();
        if !differing.is_empty() {
            let stand_in = self.cast.cue(role)?;
            stand_in.change_attribute_order_type(object.handle, differing.clone(), manner.0)?;
            stand_in.request_attribute_transportation_type_change(
                object.handle,
                differing,
                manner.1,
            )?;
            self.cast.catch_up(role)?;
        }
        Ok(())
    }

    fn take_over(
        &mut self,
        role: Role,
        recorded: ObjectInstanceHandle,
        attributes: &AttributeHandleSet,
    ) -> Result<()> {
        let object = find(&mut self.objects, recorded)?;
        let owners = attributes.iter().map(|it| object.owner_of(it)).filter(|&owner| owner != role);
        let (handle, class, registrar) = (object.handle, object.class, object.registrar);
        for owner in BTreeSet::from_iter(owners) {
            self.declare(role, Declaration::Publishes(class))?;
            self.discover(role, class, registrar)?;
            let object = find(&mut self.objects, recorded)?;
            let wanted: AttributeHandleSet =
                attributes.iter().filter(|&it| object.owner_of(it) == owner).collect();
            self.cast.cue(role)?.attribute_ownership_acquisition(handle, wanted.clone(), "")?;
            let giver = self.cast.catch_up(owner)?;
            giver.attribute_ownership_divestiture_if_wanted(handle, wanted.clone(), "")?;
            self.cast.catch_up(role)?;
            let taken = |it| (it, Attribute { owner: role, manner: None, placement: None });
            object.attributes.extend(wanted.iter().map(taken));
        }
        Ok(())
    }

    /// Has a stand-in know the objects of a class that another has registered.
    fn discover(&mut self, role: Role, class: ObjectClassHandle, registrar: Role) -> Result<()> {
        if role != registrar {
            self.declare(role, Declaration::Discovers(class))?;
            self.cast.catch_up(role)?;
        }
        Ok(())
    }

    fn declare(&mut self, role: Role, declaration: Declaration) -> Result<()> {
        if !self.declared.insert((role, declaration)) {
            return Ok(());
        }
        let it = self.cast.cue(role)?;
        Ok(match declaration {
            Declaration::Publishes(class) => it.publish_object_class_attributes(
                class,
                HandleSet::from_iter(self.model.attributes_of(class)),
            ),
            Declaration::Discovers(class) => {
                it.subscribe_object_class_attributes_passively(class, [PRIVILEGE])
            }
            Declaration::Sends(class) => it.publish_interaction_class(class),
            Declaration::Directs(at, class) => {
                it.publish_object_class_directed_interactions(at, [class])
            }
        }?)
    }
}

fn find(
    objects: &mut BTreeMap<ObjectInstanceHandle, Object>,
    recorded: ObjectInstanceHandle,
) -> Result<&mut Object> {
    objects.get_mut(&recorded).context("a message is about an object that is not registered")
}
