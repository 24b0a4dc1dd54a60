//! The names and datatypes behind a federation's handles.

use std::sync::Arc;

use fom::{
    Fom, Module, NameNotFound,
    encoding::dynamic::{Layout, Layouts, Value},
};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Malformed, ModuleText};
use crate::*;

/// An object model that decodes values.
#[derive(Debug)]
pub struct Model {
    /// The tapped federation's own. Merging the modules again may give other handles.
    pub fdd: Arc<Fdd>,
    fom: Fom,
    /// By datatype, or why it has none.
    layouts: FxHashMap<String, Result<Arc<Layout>, String>>,
}

impl Model {
    pub(super) fn new(
        fdd: Arc<Fdd>,
        modules: &[ModuleText],
        mim: Option<&ModuleText>,
    ) -> Result<Self, Malformed> {
        let parse = |module: &ModuleText| Module::parse(&module.name, &module.to_module().content);
        let merge = || {
            let modules = modules.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
            Fom::merge(&modules, mim.map(parse).transpose()?.as_ref())
        };
        let fom = merge().map_err(|error| Malformed(format!("its FOM is refused: {error}")))?;
        let mut layouts = Layouts::new(fom.model());
        let layout = |name: &String| (name.clone(), layouts.get(name).map_err(|it| it.to_string()));
        let layouts = fom.model().datatypes.keys().map(layout).collect();
        Ok(Self { fdd, fom, layouts })
    }

    /// Checks that the path of some class ends in `name`.
    pub fn check_class(&self, name: &str) -> Result<(), NameNotFound> {
        self.fom.model().classes_called(name).map(drop)
    }

    /// An attribute's name and decoded value.
    pub fn attribute(&self, handle: AttributeHandle, bytes: &[u8]) -> (String, Value) {
        let attribute = self.fdd.attribute(handle);
        let datatype = attribute.and_then(|attribute| {
            let class = &self.fdd.object_class(attribute.class)?.name;
            let class = self.fom.model().object_classes.get(class)?;
            class.attributes.get(&attribute.name)?.datatype.as_deref()
        });
        (name_or_number(attribute.map(|it| &it.name), handle.0), self.decode(datatype, bytes))
    }

    /// A parameter's name and decoded value.
    pub fn parameter(&self, handle: ParameterHandle, bytes: &[u8]) -> (String, Value) {
        let parameter = self.fdd.parameter(handle);
        let datatype = parameter.and_then(|parameter| {
            let class = &self.fdd.interaction_class(parameter.class)?.name;
            let class = self.fom.model().interaction_classes.get(class)?;
            class.parameters.get(&parameter.name)?.datatype.as_deref()
        });
        (name_or_number(parameter.map(|it| &it.name), handle.0), self.decode(datatype, bytes))
    }

    /// What stands for a value that is not decoded.
    pub fn undecoded(bytes: &[u8], cause: String) -> Value {
        let fields = [("#bytes", Value::Bytes(bytes.into())), ("#error", Value::Text(cause))];
        Value::Record(IndexMap::from(fields.map(|(key, value)| (key.to_owned(), value))))
    }

    fn decode(&self, datatype: Option<&str>, bytes: &[u8]) -> Value {
        let decoded = match datatype.and_then(|name| self.layouts.get(name)) {
            Some(Ok(layout)) => layout.from_bytes(bytes).map_err(|error| error.to_string()),
            Some(Err(cause)) => Err(cause.clone()),
            None => Err("the FOM gives it no datatype".into()),
        };
        decoded.unwrap_or_else(|cause| Self::undecoded(bytes, cause))
    }
}

pub(super) fn name_or_number(name: Option<&String>, handle: u32) -> String {
    name.cloned().unwrap_or_else(|| format!("#{handle}"))
}
