//! Gives out handles and resolves the names by which tables refer to each other.
//!
//! New items are numbered in the order of their names, so handles depend on the content of a model
//! and not on how it was cut into modules.

use std::collections::BTreeMap;

use super::catalogue::{Catalogue, Keyed};
use super::names::{GLOBAL, below_root};
use super::*;
use crate::handle::Handle;
use crate::omt::{self, DefaultRange, Delivery, ObjectModel, Stated, SwitchTable, superclasses};
use crate::{Error, Place};

impl Fdd {
    /// Holds only what has a fixed handle and would not come first by name.
    pub(crate) fn empty(switches: Switches, stated: &SwitchTable) -> Self {
        let mut fdd = Self {
            object_classes: Catalogue::new(),
            attributes: Catalogue::new(),
            interaction_classes: Catalogue::new(),
            parameters: Catalogue::new(),
            dimensions: Catalogue::new(),
            transportations: Catalogue::new(),
            update_rates: BTreeMap::new(),
            switches,
            stated_switches: stated.flags.keys().copied().collect(),
        };
        fdd.transportations.grow([Transportation { name: omt::RELIABLE.into(), reliable: true }]);
        fdd.transportations
            .grow([Transportation { name: omt::BEST_EFFORT.into(), reliable: false }]);
        fdd.attributes.grow([Attribute {
            name: omt::PRIVILEGE_TO_DELETE.into(),
            class: ObjectClassHandle::ROOT,
            order: OrderType::TimeStamp,
            transportation: TransportationTypeHandle::RELIABLE,
        }]);
        fdd
    }

    /// This FDD with whatever else `model` holds. The model must have its defaults applied.
    pub(crate) fn grown_to(&self, model: &ObjectModel) -> Result<Self, Error> {
        let mut fdd = self.clone();
        fdd.add_tables(model)?;
        fdd.add_interaction_classes(model)?;
        fdd.add_object_classes(model)?;
        Ok(fdd)
    }

    fn add_tables(&mut self, model: &ObjectModel) -> Result<(), Error> {
        self.transportations.grow(model.transportations.iter().map(|(name, row)| Transportation {
            name: name.clone(),
            reliable: settled(&row.reliable).value,
        }));
        let dimensions = model.dimensions.iter().map(|(name, row)| dimension(name, row));
        self.dimensions.grow(dimensions.collect::<Result<Vec<_>, _>>()?);
        for (name, row) in &model.update_rates {
            let rate = row.rate.as_ref().ok_or_else(|| {
                Error::invalid(&row.about.place, format_args!("update rate \"{name}\" has no rate"))
            })?;
            self.update_rates.insert(name.clone(), rate.value);
        }
        Ok(())
    }

    fn add_interaction_classes(&mut self, model: &ObjectModel) -> Result<(), Error> {
        let mut classes = Vec::new();
        for (path, row) in &model.interaction_classes {
            classes.push(InteractionClass {
                name: path.clone(),
                parent: None,
                children: Vec::new(),
                order: settled(&row.delivery.order).value,
                transportation: self.transportation_of(&row.delivery)?,
                parameters: Vec::new(),
                dimensions: Vec::new(),
            });
        }
        self.interaction_classes.grow(classes);
        adopt(&mut self.interaction_classes, |c| (&c.name, &mut c.parent, &mut c.children));

        let mut parameters = Vec::new();
        for (path, row) in &model.interaction_classes {
            let class = handle_of(&self.interaction_classes, path);
            parameters
                .extend(row.parameters.keys().map(|name| Parameter { name: name.clone(), class }));
            let dimensions = self.dimension_handles(&row.delivery.dimensions)?;
            let class = self.interaction_classes.get_mut(class);
            class.dimensions = dimensions;
            class.parameters.clear();
        }
        self.parameters.grow(parameters);
        for (handle, parameter) in self.parameters.iter() {
            self.interaction_classes.get_mut(parameter.class).parameters.push(handle);
        }
        Ok(())
    }

    fn add_object_classes(&mut self, model: &ObjectModel) -> Result<(), Error> {
        self.object_classes.grow(model.object_classes.keys().map(|path| ObjectClass {
            name: path.clone(),
            parent: None,
            children: Vec::new(),
            attributes: Vec::new(),
            dimensions: Vec::new(),
            directed_interactions: Vec::new(),
        }));
        adopt(&mut self.object_classes, |c| (&c.name, &mut c.parent, &mut c.children));

        let mut attributes = Vec::new();
        for (path, row) in &model.object_classes {
            let class = handle_of(&self.object_classes, path);
            for (name, omt::Attribute { delivery, .. }) in &row.attributes {
                let order = settled(&delivery.order).value;
                let transportation = self.transportation_of(delivery)?;
                attributes.push(Attribute { name: name.clone(), class, order, transportation });
            }
            let of_attributes = row.attributes.values().flat_map(|a| &a.delivery.dimensions);
            let dimensions = self.dimension_handles(row.dimensions.iter().chain(of_attributes))?;
            let directed = row.directed_interactions.iter().map(|(name, directed)| {
                let found = self.interaction_class_handle(name);
                found.map_err(|missing| Error::invalid(&directed.about.place, missing))
            });
            let directed = sorted_set(directed.collect::<Result<Vec<_>, _>>()?);

            let class = self.object_classes.get_mut(class);
            class.dimensions = dimensions;
            class.directed_interactions = directed;
            class.attributes.clear();
        }
        self.attributes.grow(attributes);
        for (handle, attribute) in self.attributes.iter() {
            self.object_classes.get_mut(attribute.class).attributes.push(handle);
        }
        Ok(())
    }

    fn transportation_of(&self, delivery: &Delivery) -> Result<TransportationTypeHandle, Error> {
        let Stated { value: name, place } = settled(&delivery.transportation);
        self.transportation_handle(name).map_err(|missing| Error::invalid(place, missing))
    }

    fn dimension_handles<'a>(
        &self,
        names: impl IntoIterator<Item = (&'a String, &'a Place)>,
    ) -> Result<Vec<DimensionHandle>, Error> {
        let handles = names.into_iter().map(|(name, place)| {
            self.dimension_handle(name).map_err(|missing| Error::invalid(place, missing))
        });
        handles.collect::<Result<Vec<_>, _>>().map(sorted_set)
    }
}

fn dimension(name: &str, row: &omt::Dimension) -> Result<Dimension, Error> {
    let (bound, default) = (settled(&row.upper_bound), settled(&row.default_range));
    let default_range = match &default.value {
        DefaultRange::Excluded => None,
        DefaultRange::Range(range) if range.end <= bound.value => Some(range.clone()),
        beyond => {
            let cause = format_args!(
                "dimension \"{name}\": default range {beyond} goes past the upper bound {} at {}",
                bound.value, bound.place
            );
            return Err(Error::conflict(&default.place, &bound.place, cause));
        }
    };
    Ok(Dimension { name: name.to_owned(), upper_bound: bound.value, default_range })
}

/// A class's path, parent and children.
type Family<'a, H> = (&'a String, &'a mut Option<H>, &'a mut Vec<H>);

/// Links each class to its superclass. Earlier links may come from a file, and could form a ring.
fn adopt<H: Handle, T: Keyed>(
    classes: &mut Catalogue<H, T>,
    family: impl Fn(&mut T) -> Family<'_, H>,
) {
    let handles: Vec<H> = classes.iter().map(|(handle, _)| handle).collect();
    for &class in &handles {
        let (_, parent, children) = family(classes.get_mut(class));
        (*parent, *children) = Default::default();
    }
    for child in handles {
        let path = family(classes.get_mut(child)).0;
        let Some(superclass) = superclasses(path).next().map(str::to_owned) else { continue };
        let parent = handle_of(classes, &superclass);
        *family(classes.get_mut(child)).1 = Some(parent);
        family(classes.get_mut(parent)).2.push(child);
    }
}

fn handle_of<H: Handle, T: Keyed>(classes: &Catalogue<H, T>, path: &str) -> H {
    classes.find(GLOBAL, below_root(path)).expect("a model holds every superclass of its classes")
}

fn settled<T>(cell: &Option<Stated<T>>) -> &Stated<T> {
    cell.as_ref().expect("defaults are applied before handles are given out")
}
