//! The modules themselves, built into the code so that a program can create its federation.

use std::path::Path;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::diagnostic::printable;
use crate::{Error, Module, module};

pub(super) struct Source {
    pub module: Module,
    /// Without its folders, since the name reaches other federates.
    file_name: String,
    bytes: Vec<u8>,
}

impl Source {
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = module::bytes_of(path)?;
        let file_name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        Ok(Self { module: Module::parse(&path.to_string_lossy(), &bytes)?, file_name, bytes })
    }

    fn expression(&self) -> TokenStream {
        let (name, bytes) = (&self.file_name, Literal::byte_string(&self.bytes));
        quote!(::federate_sdk::FomModule::new(#name, #bytes))
    }
}

pub(super) fn federation(modules: &[Source], mim: Option<&Source>) -> TokenStream {
    let count = Literal::usize_unsuffixed(modules.len());
    let modules = modules.iter().map(Source::expression);
    let mim = mim.map(Source::expression).into_iter();
    quote! {
        /// A federation of this object model, to create or join.
        pub fn federation(name: &str) -> ::federate_sdk::FederationSpec {
            let spec = ::federate_sdk::FederationSpec::new(name) #(.mim(#mim))*;
            modules().into_iter().fold(spec, ::federate_sdk::FederationSpec::module)
        }

        /// The modules that this code was generated from, to add to a running federation.
        pub fn modules() -> [::federate_sdk::FomModule; #count] {
            [#(#modules),*]
        }
    }
}
