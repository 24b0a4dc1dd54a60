//! The datatypes that become structs and enums.

use indexmap::IndexMap;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{Datatypes, Result, RustType, within_limit};
use crate::encoding::VariantForm;
use crate::encoding::dynamic::{Alternative, Enumeration, Field, Layout, Shape, VariantRecord};
use crate::generate::docs::Docs;
use crate::generate::names::Scope;
use crate::omt::{About, DatatypeKind};

impl Datatypes<'_> {
    /// Two tables stand in for the derive, which takes three times as long to compile for RPR's
    /// thousands of enumerators.
    pub(super) fn enumeration(&mut self, name: &str, docs: Docs, of: &Enumeration) -> RustType {
        self.warn_of_lost_enumerators(name, of);
        let Enumerators { listed, unlisted } = Enumerators::of(of);
        let values = Vec::from_iter(listed.keys().map(|&value| Literal::i128_unsuffixed(value)));
        let variants = Vec::from_iter(listed.values().map(|(_, variant)| variant));
        let variant_docs = listed.iter().map(|(value, (enumerator, _))| {
            self.part_docs(name, enumerator).and(format!("{enumerator}, {value}."))
        });
        let (ident, carrier) = (self.names.datatype(name), RustType::number(of.representation));
        let (number, encoding) = (&carrier.value, carrier.encoding());
        let declaration = quote! {
            pub enum #ident {
                #(#variant_docs #variants,)*
                /// A value that the FOM does not list.
                #unlisted(#number),
            }

            impl #ident {
                /// The number that stands for it.
                #[inline]
                pub fn number(self) -> #number {
                    match self { #(Self::#variants => #values,)* Self::#unlisted(number) => number }
                }
            }

            impl From<#number> for #ident {
                #[inline]
                #[allow(unreachable_patterns, clippy::match_single_binding)]
                fn from(number: #number) -> Self {
                    match number { #(#values => Self::#variants,)* _ => Self::#unlisted(number) }
                }
            }

            ::federate_sdk::encode_enumeration!(#ident as #encoding);
        };
        let default = variants.first().map_or(quote!(Self::from(0)), |first| quote!(Self::#first));
        let parts = [carrier.clone()];
        self.declare(ident, docs, declaration, Some(default), &parts, 2 * carrier.bytes)
    }

    fn warn_of_lost_enumerators(&mut self, name: &str, kept: &Enumeration) {
        let DatatypeKind::Enumerated(stated) = &self.model.datatypes[name].kind else { return };
        for (enumerator, it) in &stated.enumerators {
            if !kept.enumerators.contains_key(enumerator) {
                let cause = format_args!("its value is no {}", kept.representation);
                self.warn(
                    &it.about,
                    format_args!("\"{enumerator}\" is left out of \"{name}\": {cause}"),
                );
            }
        }
    }

    pub(super) fn record(&mut self, name: &str, docs: Docs, fields: &[Field]) -> Result<RustType> {
        let mut scope = Scope::default();
        let idents: IndexMap<_, _> =
            fields.iter().map(|it| (&*it.name, scope.field(&it.name))).collect();
        let types =
            fields.iter().map(|field| self.of(&field.layout)).collect::<Result<Vec<_>>>()?;
        let bytes = within_limit(types.iter().map(|rust| rust.bytes).sum())?;
        let is_number = |field: &Field| matches!(field.layout.underlying(), Shape::Number(_));
        // Returning a vector through memory costs several times as much as decoding it.
        let is_vector = (1..=4).contains(&fields.len()) && fields.iter().all(is_number);
        let inline = is_vector.then(|| quote!(#[hla(inline)]));

        let declarations = fields.iter().zip(&types).map(|(field, rust)| {
            let docs = self.part_docs(name, &field.name).and(format!("The field {}.", field.name));
            let count = field.count.as_ref().map(|formula| {
                let formula = formula.spelled(|field| idents[field].to_string());
                let formula: TokenStream = formula.parse().expect("a formula is also Rust");
                quote!(#[hla(count = #formula)])
            });
            let with = rust.with();
            let (ident, value) = (&idents[&*field.name], &rust.value);
            quote!(#docs #with #count pub #ident: #value,)
        });
        let ident = self.names.datatype(name);
        let declaration =
            quote!(#[derive(encoding::Encoding)] #inline pub struct #ident { #(#declarations)* });
        let default = types.iter().any(|rust| rust.default.is_some()).then(|| {
            let (idents, values) = (idents.values(), types.iter().map(RustType::default_value));
            quote!(Self { #(#idents: #values),* })
        });
        Ok(self.declare(ident, docs, declaration, default, &types, bytes))
    }

    pub(super) fn variant_record(
        &mut self,
        name: &str,
        docs: Docs,
        record: &VariantRecord,
    ) -> Result<RustType> {
        let discriminant = self.of(&record.discriminant)?;
        let spell = spelling(&record.discriminant, &discriminant);
        let mut alternatives: Vec<_> = record.alternatives.iter().collect();
        let unclaimed = Alternative { name: "Other".into(), values: None, layout: None };
        alternatives.extend(has_unclaimed_values(record).then_some(&unclaimed));
        alternatives.sort_by_key(|alternative| alternative.values.is_none());

        let (mut scope, mut variants, mut default) = (Scope::of_variants(), Vec::new(), None);
        let mut types = vec![discriminant.clone()];
        for Alternative { name: alternative, values, layout } in alternatives {
            let values = Vec::from_iter(values.iter().flatten().map(|&value| spell(value)));
            let (selection, purpose) = match &values[..] {
                [only] => (quote!(when = #only), format!("The alternative {alternative}.")),
                [] => (quote!(other), format!("Any other {}.", record.discriminant_name)),
                _ => (quote!(any_of = #(#values)|*), format!("The alternative {alternative}.")),
            };
            let is_skippable = values.is_empty() && record.framing.length_boundary().is_some();
            let content = layout.as_ref().map(|layout| self.of(layout)).transpose()?;
            let content = content.or(is_skippable.then(RustType::raw_bytes));

            // A variant that several values choose also holds the one at hand.
            let held = (values.len() != 1).then(|| {
                let first = values.first().cloned().unwrap_or(discriminant.default_value());
                (discriminant.value.clone(), first)
            });
            let own = content.as_ref().map(|rust| {
                let (with, value) = (rust.with(), &rust.value);
                (quote!(#with #value), rust.default_value())
            });
            let (fields, defaults): (Vec<_>, Vec<_>) = held.into_iter().chain(own).unzip();
            let tuple = |parts: Vec<_>| (!parts.is_empty()).then(|| quote!((#(#parts),*)));
            let (ident, fields, defaults) =
                (scope.variant(alternative), tuple(fields), tuple(defaults));

            let docs = self.part_docs(name, alternative).and(purpose);
            variants.push(quote!(#docs #[hla(#selection)] #ident #fields,));
            default.get_or_insert(quote!(Self::#ident #defaults));
            types.extend(content);
        }

        let largest = types.iter().map(|rust| rust.bytes).max().unwrap_or_default();
        let bytes = within_limit(discriminant.bytes + largest)?;
        let (ident, encoding) = (self.names.datatype(name), discriminant.encoding());
        let form = match record.framing.form {
            VariantForm::Plain => quote!(),
            VariantForm::Extendable => quote!(, extendable),
            VariantForm::RprExtended => quote!(, rpr_extended),
        };
        let declaration = quote! {
            #[derive(encoding::Encoding)]
            #[hla(discriminant = #encoding #form)]
            pub enum #ident { #(#variants)* }
        };
        Ok(self.declare(ident, docs, declaration, default, &types, bytes))
    }

    /// Adds a type, with the traits that its `parts` allow. Without a `default` it derives one.
    fn declare(
        &mut self,
        ident: &Ident,
        docs: Docs,
        declaration: TokenStream,
        default: Option<TokenStream>,
        parts: &[RustType],
        bytes: usize,
    ) -> RustType {
        let is_copy = parts.iter().all(|part| part.is_copy);
        let is_exact = parts.iter().all(|part| part.is_exact);
        let copy = is_copy.then(|| quote!(Copy,));
        let key = is_exact.then(|| quote!(Eq, PartialOrd, Ord, Hash,));
        let derived_default = default.is_none().then(|| quote!(Default,));
        let default = default.iter();
        self.items.extend(quote! {
            #docs
            #[derive(Clone, #copy Debug, #derived_default PartialEq, #key)]
            #declaration

            #(#[automatically_derived] impl Default for #ident { fn default() -> Self { #default } })*
        });
        RustType { is_copy, is_exact, ..RustType::scalar(quote!(#ident), None, bytes) }
    }

    /// The semantics of an enumerator, a field or an alternative.
    fn part_docs(&self, datatype: &str, part: &str) -> Docs {
        let about: Option<&About> = match &self.model.datatypes[datatype].kind {
            DatatypeKind::Enumerated(it) => it.enumerators.get(part).map(|it| &it.about),
            DatatypeKind::FixedRecord(it) => it.fields.get(part).map(|it| &it.about),
            DatatypeKind::VariantRecord(it) => (it.alternatives.iter())
                .find(|(written, it)| it.name.as_ref().unwrap_or(written) == part)
                .map(|(_, it)| &it.about),
            _ => None,
        };
        about.map(Docs::of).unwrap_or_default()
    }
}

impl RustType {
    /// What a field of this type needs to say of its wire form.
    fn with(&self) -> Option<TokenStream> {
        self.marker.as_ref().map(|marker| quote!(#[hla(with = #marker)]))
    }
}

/// The variants of an enumeration.
struct Enumerators<'a> {
    /// By value. Of two names for one, the first counts.
    listed: IndexMap<i128, (&'a str, Ident)>,
    unlisted: Ident,
}

impl<'a> Enumerators<'a> {
    fn of(enumeration: &'a Enumeration) -> Self {
        let (mut scope, mut listed) = (Scope::of_variants(), IndexMap::new());
        let unlisted = scope.variant("Unlisted");
        for (name, &value) in &enumeration.enumerators {
            listed.entry(value).or_insert_with(|| (name.as_str(), scope.variant(name)));
        }
        Self { listed, unlisted }
    }
}

/// Writes a value of a discriminant, in a way that is both an expression and a pattern.
fn spelling<'a>(discriminant: &'a Layout, rust: &'a RustType) -> impl Fn(i128) -> TokenStream {
    let enumerators = match &discriminant.shape {
        Shape::Enumeration(enumeration) => Some(Enumerators::of(enumeration)),
        _ => None,
    };
    move |value| {
        let (name, number, truth) = (&rust.value, Literal::i128_unsuffixed(value), value != 0);
        let Some(Enumerators { listed, unlisted }) = &enumerators else { return quote!(#truth) };
        listed.get(&value).map_or(quote!(#name::#unlisted(#number)), |(_, it)| quote!(#name::#it))
    }
}

/// Whether a discriminant can turn up that chooses no alternative.
fn has_unclaimed_values(record: &VariantRecord) -> bool {
    match record.discriminant.shape {
        Shape::Boolean(_) => [0, 1].into_iter().any(|value| record.chosen_by(value).is_none()),
        _ => record.alternatives.iter().all(|alternative| alternative.values.is_some()),
    }
}
