//! The Rust type of each datatype, generated when it is first needed.

mod declarations;

use std::collections::HashMap;
use std::fmt::Display;

use indexmap::IndexSet;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::docs::Docs;
use super::names::TypeNames;
use crate::diagnostic::printable;
use crate::encoding::dynamic::{
    Array, ArrayLength, Charset, Layout, Layouts, Number, NumberKind, Shape, Text, TextLength,
};
use crate::omt::{About, Datatype, DatatypeKind, Endian, ObjectModel, Table};

/// Values live on the stack, fixed arrays and all.
const LARGEST_VALUE: usize = 64 << 10;

/// Why a datatype has no Rust type.
type Result<T> = std::result::Result<T, String>;

/// How generated code refers to a datatype.
#[derive(Clone)]
pub(super) struct RustType {
    /// What programs hold.
    pub value: TokenStream,
    /// Its wire form, unless that is `value` too.
    marker: Option<TokenStream>,
    /// Its default value, where `Default` does not give one.
    default: Option<TokenStream>,
    pub is_copy: bool,
    pub is_text: bool,
    /// Without floats, it can be a key.
    is_exact: bool,
    /// About how much memory a value takes, apart from the heap.
    bytes: usize,
    /// Why it is raw bytes, if it is.
    pub remark: Option<String>,
}

pub(super) struct Datatypes<'a> {
    model: &'a ObjectModel,
    names: &'a TypeNames<'a>,
    layouts: Layouts<'a>,
    known: HashMap<String, RustType>,
    items: TokenStream,
    /// The items of the `encodings` module.
    markers: TokenStream,
    /// What the model has and the code does not.
    pub warnings: IndexSet<String>,
}

impl<'a> Datatypes<'a> {
    pub fn new(model: &'a ObjectModel, names: &'a TypeNames<'a>) -> Self {
        let (layouts, (known, items, markers, warnings)) =
            (Layouts::new(model), Default::default());
        Self { model, names, layouts, known, items, markers, warnings }
    }

    /// The type of an attribute or a parameter. Failing all else, its bytes can be passed on.
    pub fn of_member(&mut self, name: &str, about: &About, datatype: Option<&str>) -> RustType {
        let cause = match datatype.map(|datatype| self.named(datatype)) {
            Some(Ok(rust)) => return rust,
            Some(Err(cause)) => {
                self.warn(about, format_args!("\"{name}\" is left as raw bytes: {cause}"));
                cause
            }
            None => "no datatype is given".into(),
        };
        RustType { remark: Some(format!("Raw bytes: {cause}.")), ..RustType::raw_bytes() }
    }

    fn warn(&mut self, about: &About, cause: impl Display) {
        self.warnings.insert(printable(&format!("{}: {cause}", about.place)));
    }

    /// Generates every datatype that a module defines and that has a Rust type.
    pub fn include_all(&mut self) {
        for (name, _) in self.model.datatypes.iter().filter(|(_, it)| !it.about.place.is_built_in())
        {
            let _ = self.named(name);
        }
    }

    /// The items, and each datatype's encoding as text.
    pub fn finish(self) -> (TokenStream, Table<String>) {
        let Self { model, known, mut items, markers, .. } = self;
        if !markers.is_empty() {
            items.extend(quote! {
                /// The wire forms of those aliases that are not encoded as their Rust types are.
                pub mod encodings {
                    use super::*;
                    #markers
                }
            });
        }
        let encoding =
            |name: &String| Some((name.clone(), known.get(name)?.encoding().to_string()));
        (items, model.datatypes.keys().filter_map(encoding).collect())
    }

    fn named(&mut self, name: &str) -> Result<RustType> {
        let layout = self.layouts.get(name).map_err(|error| error.to_string())?;
        self.of(&layout)
    }

    fn of(&mut self, layout: &Layout) -> Result<RustType> {
        let Some(name) = &layout.name else { return self.spelled_out(layout) };
        if let Some(known) = self.known.get(name) {
            return Ok(known.clone());
        }
        let (datatype, ident) = (&self.model.datatypes[name], self.names.datatype(name));
        let docs = docs(name, datatype);
        let rust = match &layout.shape {
            Shape::Enumeration(it) => self.enumeration(name, docs, it),
            Shape::Record(fields) => self.record(name, docs, fields)?,
            Shape::Variant(record) => self.variant_record(name, docs, record)?,
            // A name would only hide what these are.
            Shape::Number(_) | Shape::Boolean(_) | Shape::Padding(_) => self.spelled_out(layout)?,
            _ if datatype.about.place.is_built_in() => self.spelled_out(layout)?,
            _ => {
                let aliased = self.spelled_out(layout)?;
                let docs = docs.and_facts([(
                    "Greatest length",
                    layout.most.map(|it| it.to_string()).as_deref(),
                )]);
                let RustType { value, marker, .. } = &aliased;
                self.items.extend(quote!(#docs pub type #ident = #value;));
                let marker = marker.as_ref().map(|marker| {
                    let docs = Docs::default().and(format!("The wire form of {name}."));
                    self.markers.extend(quote!(#docs pub type #ident = #marker;));
                    quote!(encodings::#ident)
                });
                RustType { value: quote!(#ident), marker, ..aliased }
            }
        };
        self.known.insert(name.clone(), rust.clone());
        Ok(rust)
    }

    /// The type of a layout that needs no declaration.
    fn spelled_out(&mut self, layout: &Layout) -> Result<RustType> {
        let rust = match &layout.shape {
            Shape::Alias(layout) => self.of(layout)?,
            Shape::Array(array) => self.array(array)?,
            Shape::Number(number) => RustType::number(*number),
            Shape::Boolean(number) => {
                let carrier = RustType::number(*number).encoding().clone();
                let is_standard = carrier.to_string() == "i32";
                let marker = (!is_standard).then(|| quote!(encoding::Boolean<#carrier>));
                RustType::scalar(quote!(bool), marker, 1)
            }
            Shape::Character(charset) => {
                let marker = (*charset == Charset::Ascii).then(|| quote!(encoding::AsciiChar));
                RustType::scalar(quote!(char), marker, 4)
            }
            Shape::Text(text) => RustType::text(*text),
            Shape::Padding(boundary) => {
                let boundary = Literal::usize_unsuffixed(*boundary);
                RustType::scalar(quote!(()), Some(quote!(encoding::PaddingTo<#boundary>)), 1)
            }
            Shape::Enumeration(_) | Shape::Record(_) | Shape::Variant(_) => {
                unreachable!("these have names")
            }
        };
        let Some(most) = layout.most.map(Literal::usize_unsuffixed) else { return Ok(rust) };
        let unbounded = rust.encoding();
        Ok(RustType { marker: Some(quote!(encoding::AtMost<#unbounded, #most>)), ..rust })
    }

    fn array(&mut self, Array { element, length }: &Array) -> Result<RustType> {
        let element = self.of(element)?;
        let RustType { value, marker, .. } = &element;
        let list = |marker| RustType {
            is_exact: element.is_exact,
            ..RustType::on_heap(quote!(Vec<#value>), marker)
        };
        let length = match *length {
            ArrayLength::Fixed(length) => length,
            ArrayLength::Counted => return Ok(list(marker.as_ref().map(|it| quote!(Vec<#it>)))),
            ArrayLength::Lengthless => {
                let element = element.encoding();
                return Ok(list(Some(quote!(encoding::LengthlessArray<#element>))));
            }
        };
        let (count, each) = (Literal::usize_unsuffixed(length), element.default_value());
        let has_default = length <= 32 && element.default.is_none();
        Ok(RustType {
            value: quote!([#value; #count]),
            marker: marker.as_ref().map(|it| quote!([#it; #count])),
            default: (!has_default).then(|| quote!(::std::array::from_fn(|_| #each))),
            is_text: false,
            bytes: within_limit(element.bytes.saturating_mul(length))?,
            ..element
        })
    }
}

impl RustType {
    /// What implements `Encoding` for it.
    pub fn encoding(&self) -> &TokenStream {
        self.marker.as_ref().unwrap_or(&self.value)
    }

    fn default_value(&self) -> TokenStream {
        self.default.clone().unwrap_or(quote!(Default::default()))
    }

    fn scalar(value: TokenStream, marker: Option<TokenStream>, bytes: usize) -> Self {
        let (is_copy, is_exact, is_text) = (true, true, false);
        Self { value, marker, default: None, is_copy, is_text, is_exact, bytes, remark: None }
    }

    fn on_heap(value: TokenStream, marker: Option<TokenStream>) -> Self {
        Self { is_copy: false, ..Self::scalar(value, marker, size_of::<Vec<u8>>()) }
    }

    fn raw_bytes() -> Self {
        Self::on_heap(quote!(Vec<u8>), Some(quote!(encoding::LengthlessArray<u8>)))
    }

    fn number(Number { kind, bytes, endian }: Number) -> Self {
        let letter = match kind {
            NumberKind::Signed => 'i',
            NumberKind::Unsigned => 'u',
            NumberKind::Float => 'f',
        };
        let value = format_ident!("{letter}{}", 8 * bytes);
        let marker = (endian == Endian::Little).then(|| quote!(encoding::LittleEndian<#value>));
        Self { is_exact: kind != NumberKind::Float, ..Self::scalar(quote!(#value), marker, bytes) }
    }

    fn text(Text { charset, length }: Text) -> Self {
        let marker = match (charset, length) {
            (Charset::Unicode, TextLength::Counted) => None,
            (Charset::Ascii, TextLength::Counted) => Some(quote!(encoding::AsciiString)),
            (_, TextLength::NullTerminated) => Some(quote!(encoding::NullTerminatedString)),
            (_, TextLength::Fixed(units)) => {
                let marker = format_ident!("Fixed{}String", format!("{charset:?}"));
                let units = Literal::usize_unsuffixed(units);
                Some(quote!(encoding::#marker<#units>))
            }
        };
        Self { is_text: true, ..Self::on_heap(quote!(String), marker) }
    }
}

/// Something without a size counts as a byte, so that no array of it is endless.
fn within_limit(bytes: usize) -> Result<usize> {
    match bytes {
        0..=LARGEST_VALUE => Ok(bytes.max(1)),
        _ => Err(format!("its fixed arrays take more than {LARGEST_VALUE} bytes")),
    }
}

fn docs(name: &str, datatype: &Datatype) -> Docs {
    let docs = Docs::of(&datatype.about).and(format!("The datatype {name}."));
    match &datatype.kind {
        DatatypeKind::Simple(simple) => docs.and_facts([
            ("Units", simple.units.as_deref()),
            ("Resolution", simple.resolution.as_deref()),
            ("Accuracy", simple.accuracy.as_deref()),
        ]),
        DatatypeKind::Reference(reference) => docs.and_facts([
            ("Refers to", reference.class.as_deref()),
            ("By", reference.attribute.as_deref()),
        ]),
        _ => docs,
    }
}
