//! `#[derive(Encoding)]`. The code it writes only lists a type's components; every rule of layout
//! is in `fom::encoding`, which also has the manual.

mod attributes;
mod fields;
mod variants;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result};

use attributes::TypeOptions;
use fields::Fields;

/// Encodes a struct as a fixed record, and an enum as an enumeration or a variant record.
///
/// The `#[hla(...)]` attributes are described in the `encoding` module.
#[proc_macro_derive(Encoding, attributes(hla))]
pub fn derive_encoding(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse_macro_input!(input as DeriveInput);
    expand(&input).unwrap_or_else(Error::into_compile_error).into()
}

/// The bodies of the trait's items. They see the `encoding` module as `__hla`, and their arguments
/// as `__value`, `__writer` and `__reader`.
struct Bodies {
    alignment: TokenStream,
    encode: TokenStream,
    decode: TokenStream,
}

fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let options = TypeOptions::parse(&input.attrs)?;
    let name = &input.ident;
    let Bodies { alignment, encode, decode } = match (&input.data, &options.discriminant) {
        (Data::Struct(data), None) if options.form.is_none() => fixed_record(&data.fields)?,
        (Data::Enum(data), Some(discriminant)) => {
            variants::bodies(data, discriminant, options.form)?
        }
        (Data::Enum(_), None) => {
            let cause = "an enum needs #[hla(representation = ...)] or #[hla(discriminant = ...)]";
            return Err(Error::new_spanned(name, cause));
        }
        _ => return Err(Error::new_spanned(name, "only an enum can be a variant record")),
    };

    let module = options.module;
    let inline =
        if options.is_always_inlined { quote!(#[inline(always)]) } else { quote!(#[inline]) };
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        const _: () = {
            use #module as __hla;

            #[automatically_derived]
            impl #parameters __hla::Encoding for #name #arguments #bounds {
                type Value = Self;
                const ALIGNMENT: ::core::primitive::usize = #alignment;

                #inline
                fn encode(
                    __value: &Self,
                    __writer: &mut __hla::Writer<'_>,
                ) -> ::core::result::Result<(), __hla::EncodeError> {
                    #encode
                }

                #inline
                fn decode(
                    __reader: &mut __hla::Reader<'_>,
                ) -> ::core::result::Result<Self, __hla::DecodeError> {
                    #decode
                }
            }
        };
    })
}

fn fixed_record(fields: &syn::Fields) -> Result<Bodies> {
    let fields = Fields::parse(fields)?;
    let (pattern, encode, decode) = (fields.pattern(), fields.encode(), fields.decode());
    Ok(Bodies {
        alignment: fields.alignment(),
        encode: quote!(let Self { #pattern } = __value; #encode ::core::result::Result::Ok(())),
        decode: quote!(#decode ::core::result::Result::Ok(Self { #pattern })),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_mistake_in_the_attributes_is_explained() {
        for (item, explanation) in [
            ("enum E { A }", "an enum needs #[hla(representation"),
            ("#[hla(extendable)] struct S;", "only an enum can be a variant record"),
            ("#[hla(repr = u8)] enum E {}", "expected representation"),
            ("#[hla(discriminant = u8)] enum E { A }", "a variant needs #[hla(when"),
            ("#[hla(discriminant = u8)] enum E { #[hla(other)] A }", "this variant needs a first"),
            ("struct S { #[hla(count = n)] a: A, n: u8 }", "a count is made of earlier fields"),
            ("struct S { n: u8, #[hla(count = n - 1)] a: A }", "a count is made of earlier fields"),
        ] {
            let error = super::expand(&syn::parse_str(item).unwrap()).unwrap_err().to_string();
            assert!(error.starts_with(explanation), "{item}: {error}");
        }
    }
}
