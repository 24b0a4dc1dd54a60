//! Rust types for an object model: its datatypes, and its classes for `federate_sdk::typed`.
//!
//! In `build.rs`, with this crate's `generate` feature:
//!
//! ```no_run
//! fom::generate::Generator::new(["fom/Harbour.xml"]).classes(["Ferry", "Hail"]).build("fom.rs");
//! ```
//!
//! The program then has `mod fom { include!(concat!(env!("OUT_DIR"), "/fom.rs")); }`.

mod classes;
mod datatypes;
mod docs;
mod names;
mod picks;
mod source;

use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use quote::quote;

use crate::Fom;
use crate::omt::Table;
use datatypes::Datatypes;
use names::TypeNames;
use picks::Picks;
use source::Source;

/// What to generate code from, and for which classes.
#[derive(Clone, Debug)]
pub struct Generator {
    modules: Vec<PathBuf>,
    mim: Option<PathBuf>,
    classes: Vec<String>,
}

/// Generated code, and what it calls the things in it.
#[derive(Clone, Debug)]
pub struct Generated {
    /// A file to include, or to use as a module. It needs only `federate-sdk`.
    pub code: String,
    /// The struct of each class, by the class's full path.
    pub classes: Table<String>,
    /// Each datatype's [`Encoding`](crate::encoding::Encoding), by the datatype's name. It is a
    /// type wherever the code's items and `encoding` are in scope.
    pub encodings: Table<String>,
    /// The members whose datatype has no Rust type, and the enumerators that have no variant, each
    /// with its place and the cause.
    pub warnings: Vec<String>,
}

/// Why no code was generated.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The modules do not load.
    #[error(transparent)]
    Model(#[from] crate::Error),
    /// A class that was picked is not in the model, or its name fits several.
    #[error("{0}")]
    Pick(String),
}

impl Generator {
    /// For all the datatypes of these modules, and all their classes but the MOM's.
    pub fn new(modules: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        let modules = modules.into_iter().map(Into::into).collect();
        Self { modules, mim: None, classes: Vec::new() }
    }

    /// Replaces the standard MIM with an extended one.
    pub fn mim(self, mim: impl Into<PathBuf>) -> Self {
        Self { mim: Some(mim.into()), ..self }
    }

    /// Generates only these classes, their superclasses and the datatypes that they need. A name
    /// may be any end of the class's path, such as `Aircraft` or `Platform.Aircraft`.
    pub fn classes(mut self, classes: impl IntoIterator<Item: Into<String>>) -> Self {
        self.classes.extend(classes.into_iter().map(Into::into));
        self
    }

    /// For a build script: writes the code to `file` in `OUT_DIR`, and has Cargo run the script
    /// again when a module changes. Warnings go to Cargo, and so does an error, which fails the build.
    pub fn build(&self, file: &str) {
        for path in self.modules.iter().chain(&self.mim) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        let write = || -> Result<(), Box<dyn std::error::Error>> {
            let folder = std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?;
            let Generated { code, warnings, .. } = self.generate()?;
            warnings.iter().for_each(|warning| println!("cargo::warning={warning}"));
            Ok(std::fs::write(Path::new(&folder).join(file), code)?)
        };
        if let Err(error) = write() {
            println!("cargo::error={error}");
        }
    }

    /// Reads the modules and generates the code. Their order makes no difference to the types.
    pub fn generate(&self) -> Result<Generated, Error> {
        let sources = self.modules.iter().map(Source::read).collect::<Result<Vec<_>, _>>()?;
        let mim = self.mim.as_ref().map(Source::read).transpose()?;
        let modules: Vec<_> = sources.iter().map(|source| source.module.clone()).collect();
        let fom = Fom::merge(&modules, mim.as_ref().map(|mim| &mim.module))?;

        let picks = Picks::of(fom.model(), &self.classes)?;
        let names = TypeNames::of(fom.model());
        let mut datatypes = Datatypes::new(fom.model(), &names);
        let mut items = classes::generate(fom.model(), &picks, &names, &mut datatypes);
        if self.classes.is_empty() {
            datatypes.include_all();
        }
        let warnings = datatypes.warnings.drain(..).collect();
        let (datatypes, encodings) = datatypes.finish();
        items.extend([datatypes, source::federation(&sources, mim.as_ref())]);

        let classes = picks.paths().map(|path| (path.to_owned(), names.class(path).to_string()));
        Ok(Generated { code: file(items), classes: classes.collect(), encodings, warnings })
    }
}

/// The items are in a module of their own, because a file that is included can have no inner
/// attributes. The lints that it allows go by the FOM's names and sizes, which are not ours to choose.
fn file(items: TokenStream) -> String {
    const OPENING: &str = "\
// Generated from an HLA object model by Partita. Change the model, not this file.

#[allow(unused_imports)]
#[doc(inline)]
pub use generated::*;

#[allow(dead_code, clippy::style, clippy::pedantic, clippy::large_enum_variant, rustdoc::bare_urls)]
mod generated {
    #[allow(unused_imports)]
    use ::federate_sdk::{encoding, typed::{self, support}};
";
    let items: syn::File = syn::parse2(quote!(#items)).expect("the generator writes whole items");
    let mut code = OPENING.to_owned();
    // One at a time, to get blank lines between them.
    for item in items.items {
        code.push('\n');
        for line in prettyplease::unparse(&syn::parse_quote!(#item)).lines() {
            code.extend(["    ", line, "\n"]);
        }
    }
    code + "}\n"
}
