//! What the XML and FED readers share: names, predefined spellings, and the model under way.

use std::fmt::Display;

use crate::diagnostic::is_control;
use crate::merge::union::Union;
use crate::omt::*;
use crate::{Error, Place, limits};

pub(super) struct Builder {
    pub start: Place,
    pub model: ObjectModel,
    pub union: Union,
    /// In a FED file the HLA 1.3 spellings are the regular ones.
    pub is_fed: bool,
}

impl Builder {
    pub fn new(start: Place) -> Self {
        Self { start, model: ObjectModel::default(), union: Union::default(), is_fed: false }
    }

    pub fn place(&self, line: u32) -> Place {
        self.start.at(line)
    }

    pub fn warn(&mut self, line: u32, cause: impl Display) {
        self.union.warnings.warn(&self.start.at(line), cause);
    }

    pub fn invalid(&self, line: u32, cause: impl Display) -> Error {
        Error::invalid(&self.place(line), cause)
    }

    /// Checks the name of a `kind` of definition. Names are shown to operators as they are.
    pub fn name(&self, kind: &str, name: Option<&str>, line: u32) -> Result<String, Error> {
        let Some(name) = name.filter(|name| !name.is_empty()) else {
            return Err(self.invalid(line, format_args!("{kind} without a name")));
        };
        if name.len() > limits::NAME_BYTES {
            let limit = limits::NAME_BYTES;
            let cause = format_args!("{kind} name is longer than the limit of {limit} bytes");
            return Err(Error::unreadable(&self.place(line), cause));
        }
        if name.contains(is_control) {
            let cause = format_args!("{kind} name \"{name}\" holds a control character");
            return Err(self.invalid(line, cause));
        }
        Ok(name.to_owned())
    }

    /// The full path of a class. One at the top that is not `root` goes under it.
    pub fn class_path(
        &mut self,
        root: &'static str,
        parent: Option<&str>,
        name: Option<&str>,
        line: u32,
    ) -> Result<String, Error> {
        let name = self.name("class", name, line)?;
        if name.contains('.') {
            let cause = format_args!("class name \"{name}\" holds a dot; nest the classes instead");
            return Err(self.invalid(line, cause));
        }
        if self.model.object_classes.len() + self.model.interaction_classes.len() >= limits::CLASSES
        {
            let cause = format!("the file has more than the limit of {} classes", limits::CLASSES);
            return Err(Error::unreadable(&self.place(line), cause));
        }
        if parent.is_none() {
            if self.spells(&name, root, line) {
                return Ok(root.to_owned());
            }
            self.warn(line, format_args!("a class is outside {root}, and is put under it"));
        }
        let parent = parent.unwrap_or(root);
        if self.is_fed && parent == root && name.eq_ignore_ascii_case("Manager") {
            self.warn(
                line,
                "the HLA 1.3 MOM is loaded as ordinary classes; the RTI serves HLAmanager",
            );
        }
        self.name("class", Some(&format!("{parent}.{name}")), line)
    }

    pub fn add_object_class(&mut self, path: &str, class: ObjectClass) -> Result<(), Error> {
        self.union.row(&mut self.model.object_classes, path.to_owned(), class, "")
    }

    pub fn add_interaction_class(
        &mut self,
        path: &str,
        class: InteractionClass,
    ) -> Result<(), Error> {
        self.union.row(&mut self.model.interaction_classes, path.to_owned(), class, "")
    }

    /// Adds an attribute to `class`, whose path is `path`.
    pub fn add_attribute(
        &mut self,
        (path, class): (&str, &mut ObjectClass),
        name: Option<&str>,
        attribute: Attribute,
    ) -> Result<(), Error> {
        let line = attribute.about.place.line;
        let mut name = self.name("attribute", name, line)?;
        if self.spells(&name, PRIVILEGE_TO_DELETE, line) {
            if path != OBJECT_ROOT {
                self.warn(
                    line,
                    format_args!("{name} is inherited from the root, and ignored here"),
                );
                return Ok(());
            }
            name = PRIVILEGE_TO_DELETE.to_owned();
        }
        self.union.row(&mut class.attributes, name, attribute, path)
    }

    /// Adds a parameter to `class`, whose path is `path`.
    pub fn add_parameter(
        &mut self,
        (path, class): (&str, &mut InteractionClass),
        name: Option<&str>,
        parameter: Parameter,
    ) -> Result<(), Error> {
        let name = self.name("parameter", name, parameter.about.place.line)?;
        self.union.row(&mut class.parameters, name, parameter, path)
    }

    /// A keyword that decides run-time behaviour, so that a wrong one cannot be passed over.
    pub fn binding<K: Keyword>(
        &self,
        property: &str,
        word: &str,
        line: u32,
    ) -> Result<Stated<K>, Error> {
        let value =
            K::from_word(word).ok_or_else(|| self.invalid(line, K::refusal(property, word)))?;
        Ok(Stated { value, place: self.place(line) })
    }

    pub fn transportation(
        &mut self,
        name: Option<&str>,
        line: u32,
    ) -> Result<Stated<String>, Error> {
        let name = self.name("transportation", name, line)?;
        let predefined = [RELIABLE, BEST_EFFORT].into_iter().find(|p| self.spells(&name, p, line));
        Ok(Stated { value: predefined.map_or(name, str::to_owned), place: self.place(line) })
    }

    /// Whether `name` means `predefined`. Warns of a spelling that is irregular in this format.
    fn spells(&mut self, name: &str, predefined: &str, line: u32) -> bool {
        let matches = name.eq_ignore_ascii_case(predefined) || is_hla13_spelling(name, predefined);
        if matches && name != predefined && !self.is_fed {
            self.warn(line, format_args!("\"{name}\" is read as {predefined}"));
        }
        matches
    }
}
