//! On the real RPR FOM 2.0, against other implementations. `.ci/dis` runs these.

mod opendis;
mod plan;
mod round_trip;
mod tshark;

use federate_sdk::encoding::dynamic::Layouts;
use fom::{Fom, Module};
use serde_json::Value;

use crate::{member::Named, site::Rti};

/// Values as JSON, by the FOM's own datatypes. The gateway never reads those.
struct Model(Fom);

impl Model {
    fn of(rti: &Rti) -> Self {
        let files = std::fs::read_dir(&rti.fom).unwrap();
        let modules = Vec::from_iter(files.map(|file| Module::read(file.unwrap().path()).unwrap()));
        Self(Fom::merge(&modules, None).unwrap())
    }

    /// The datatype of a member of the class whose path ends in `class`.
    fn datatype(&self, class: &str, member: &str) -> &str {
        let (model, suffix) = (self.0.model(), format!(".{class}"));
        let paths = model.object_classes.keys().chain(model.interaction_classes.keys());
        let path = paths.into_iter().find(|path| path.ends_with(&suffix)).unwrap();
        let ancestry = std::iter::successors(Some(&**path), |path| Some(path.rsplit_once('.')?.0));
        let mut datatypes = ancestry.filter_map(|path| match model.object_classes.get(path) {
            Some(class) => class.attributes.get(member)?.datatype.as_deref(),
            None => model.interaction_classes[path].parameters.get(member)?.datatype.as_deref(),
        });
        datatypes.next().unwrap_or_else(|| panic!("{class} has no {member}"))
    }

    fn decode(&self, class: &str, values: &Named) -> Value {
        let mut layouts = Layouts::new(self.0.model());
        let decode = |(name, bytes): (&String, &Vec<u8>)| {
            let value = layouts.get(self.datatype(class, name)).unwrap().from_bytes(bytes);
            let value = value.unwrap_or_else(|error| panic!("{class}.{name}: {error}"));
            (name.clone(), serde_json::to_value(value).unwrap())
        };
        Value::Object(values.iter().map(decode).collect())
    }

    fn encode<'a>(&self, class: &str, values: &'a Value) -> Vec<(&'a str, Vec<u8>)> {
        let mut layouts = Layouts::new(self.0.model());
        let encode = |(name, value): (&'a String, &Value)| {
            let value = serde_json::from_value(value.clone()).unwrap();
            let bytes = layouts.get(self.datatype(class, name)).unwrap().to_bytes(&value);
            (&**name, bytes.unwrap_or_else(|error| panic!("{class}.{name}: {error}")))
        };
        values.as_object().unwrap().iter().map(encode).collect()
    }
}
