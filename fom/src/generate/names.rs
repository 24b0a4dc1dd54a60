//! From the FOM's names to Rust's.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;
use proc_macro2::Ident;
use quote::format_ident;

use crate::omt::{OBJECT_ROOT, ObjectModel, is_in_mom};

/// A type of one of these names would hide the prelude's, in the code or after `use fom::*`.
const PRELUDE: &str = "AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default \
    DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator \
    Future Into IntoFuture IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result \
    Self Send Sized Some String Sync ToOwned ToString TryFrom TryInto Unpin Vec";

/// A getter of one of these names would hide a method of the object, or be hidden by it.
const METHODS: &str = "clone clone_from default deref deref_mut eq fmt handle instance_name into \
    ne superclass to_owned try_into";

/// The names that are taken in one name space.
#[derive(Clone, Default)]
pub(super) struct Scope(HashSet<String>);

/// What stands for an attribute.
pub(super) struct Accessors {
    pub getter: Ident,
    pub setter: Ident,
    pub constant: Ident,
}

impl Scope {
    pub fn of_variants() -> Self {
        Self(["Self".to_owned()].into())
    }

    /// A name in upper camel case, with a number if it is taken.
    pub fn variant(&mut self, name: &str) -> Ident {
        self.type_name([camel_case(name)])
    }

    /// A name in snake case, with a number if it is taken.
    pub fn field(&mut self, name: &str) -> Ident {
        identifier(&self.claim(snake_case(name), "_", &[""]))
    }

    pub fn accessors(&mut self, name: &str) -> Accessors {
        let mut wish = snake_case(name);
        // Only the case of a letter tells the getter from the constant.
        if !wish.contains(char::is_alphabetic) {
            wish.insert_str(0, "attribute_");
        }
        let stem = self.claim(wish, "_", &["", "set_"]);
        let is_method = METHODS.split(' ').any(|method| method == stem);
        Accessors {
            getter: if is_method { format_ident!("{stem}_") } else { identifier(&stem) },
            setter: format_ident!("set_{stem}"),
            constant: identifier(&stem.to_uppercase()),
        }
    }

    /// The first of `wishes` that is free, or else the last with a number.
    fn type_name<const N: usize>(&mut self, wishes: [String; N]) -> Ident {
        let wish = wishes.iter().find(|&wish| !self.0.contains(wish)).unwrap_or(&wishes[N - 1]);
        let separator = if wish.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        identifier(&self.claim(wish.clone(), separator, &[""]))
    }

    /// Takes `wish`, or the same with the lowest number, so that it is free with each prefix.
    fn claim(&mut self, wish: String, separator: &str, prefixes: &[&str]) -> String {
        let forms = |name: &str| Vec::from_iter(prefixes.iter().map(|it| format!("{it}{name}")));
        let numbered = (2..).map(|number| format!("{wish}{separator}{number}"));
        let mut candidates = [wish.clone()].into_iter().chain(numbered);
        let name = candidates.find(|name| !forms(name).iter().any(|form| self.0.contains(form)));
        let name = name.expect("the numbers do not run out");
        self.0.extend(forms(&name));
        name
    }
}

/// The names of all classes and datatypes. They do not depend on which are generated.
pub(super) struct TypeNames<'a> {
    classes: HashMap<&'a str, Ident>,
    datatypes: HashMap<&'a str, Ident>,
}

impl<'a> TypeNames<'a> {
    /// Where names meet, a class goes before a datatype, and one nearer the root before one further
    /// down. The loser gets its superclass's name in front, or its kind behind.
    pub fn of(model: &'a ObjectModel) -> Self {
        let mut scope = Scope(PRELUDE.split(' ').map(str::to_owned).collect());
        let mut paths: Vec<_> = model.class_paths().collect();
        paths.sort_by_key(|path| (is_in_mom(path), path.matches('.').count()));
        let mut class = |path: &'a str| {
            let mut parts = path.rsplit('.');
            let own = camel_case(parts.next().unwrap_or(path));
            let kind = if path.starts_with(OBJECT_ROOT) { "Object" } else { "Interaction" };
            let qualified = match (parts.next(), parts.next()) {
                (Some(superclass), Some(_)) => camel_case(&format!("{superclass} {own}")),
                _ => format!("{own}{kind}"),
            };
            (path, scope.type_name([own, qualified]))
        };
        let classes = paths.into_iter().map(&mut class).collect();
        let datatype = |name: &'a String| {
            let own = camel_case(name);
            (name.as_str(), scope.type_name([own.clone(), own + "Type"]))
        };
        Self { classes, datatypes: model.datatypes.keys().map(datatype).collect() }
    }

    pub fn class(&self, path: &str) -> &Ident {
        &self.classes[path]
    }

    pub fn datatype(&self, name: &str) -> &Ident {
        &self.datatypes[name]
    }
}

/// Keeps what is already fit, as `SpatialFPStruct` is, so that a name can be searched for.
fn camel_case(name: &str) -> String {
    let mut camel = String::new();
    for word in ascii(name).split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty())
    {
        let is_digit = |c: char| c.is_ascii_digit();
        if camel.ends_with(is_digit) && word.starts_with(is_digit) {
            camel.push('_');
        }
        let (first, rest) = word.split_at(1);
        camel += &first.to_uppercase();
        camel += &if word == word.to_uppercase() { rest.to_lowercase() } else { rest.to_owned() };
    }
    if camel.is_empty() { "Unnamed".to_owned() } else { camel }
}

fn snake_case(name: &str) -> String {
    // The standards put their prefix before a small letter, as in `HLAfederateName`.
    let snake = match ascii(name) {
        name if name.starts_with("HLA") => format!("hla {}", &name[3..]).to_snake_case(),
        name => name.to_snake_case(),
    };
    if snake.is_empty() { "unnamed".to_owned() } else { snake }
}

/// Other letters are allowed in identifiers, but the compiler warns of many.
fn ascii(name: &str) -> String {
    deunicode::deunicode_with_tofu(name, " ")
}

/// No other name begins or ends with an underscore, so one added here cannot collide.
fn identifier(name: &str) -> Ident {
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        format_ident!("_{name}")
    } else if name == "gen" || syn::parse_str::<Ident>(name).is_err() {
        format_ident!("{name}_")
    } else {
        format_ident!("{name}")
    }
}
