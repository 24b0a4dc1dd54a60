//! Enums: a discriminant, then the fields of the variant that it chooses.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{DataEnum, Error, Ident, Result, Type};

use crate::Bodies;
use crate::attributes::Selection;
use crate::fields::Fields;

struct Variant<'a> {
    name: &'a Ident,
    selection: Selection,
    /// `Self::Name { .. }` with every field bound. One that holds the discriminant is `__chosen`.
    pattern: TokenStream,
    /// The fields after the discriminant.
    alternative: Fields,
}

pub(crate) fn bodies(
    data: &DataEnum,
    discriminant: &Type,
    form: Option<TokenStream>,
) -> Result<Bodies> {
    let mut variants = data.variants.iter().map(Variant::parse).collect::<Result<Vec<_>>>()?;
    variants.sort_by_key(|variant| matches!(variant.selection, Selection::Other));

    let form = form.unwrap_or(quote!(Plain));
    let filled = || variants.iter().filter(|variant| !variant.alternative.0.is_empty());
    let alignments = filled().map(|variant| variant.alternative.alignment());
    let framing = quote!(__hla::Framing {
        form: __hla::VariantForm::#form,
        alternatives: __hla::largest(&[#(#alignments),*]),
    });

    let encode = (0..variants.len()).map(|index| encode(&variants[index], &variants[..index]));
    let decode = variants.iter().map(decode);
    Ok(Bodies {
        alignment: quote!(#framing.alignment(<#discriminant as __hla::Encoding>::ALIGNMENT)),
        encode: quote! {
            let __framing = const { #framing };
            let __discriminant = <#discriminant as __hla::Encoding>::encode;
            match __value { #(#encode)* }
        },
        decode: quote! {
            let __framing = const { #framing };
            let __start = __reader.offset();
            let __chosen = <#discriminant as __hla::Encoding>::decode(__reader)?;
            #[allow(unreachable_patterns)]
            match __chosen {
                #(#decode)*
                _ => ::core::result::Result::Err(__hla::DecodeError::unlisted(__start, &__chosen)),
            }
        },
    })
}

impl<'a> Variant<'a> {
    fn parse(variant: &'a syn::Variant) -> Result<Self> {
        let name = &variant.ident;
        let selection = Selection::parse(variant)?;
        let mut alternative = Fields::parse(&variant.fields)?;
        let holder = match selection {
            Selection::When(_) => None,
            _ if alternative.0.is_empty() => {
                let cause = "this variant needs a first field to hold the discriminant";
                return Err(Error::new_spanned(name, cause));
            }
            _ => Some(alternative.0.remove(0).member),
        };
        let (holder, rest) = (holder.iter(), alternative.pattern());
        let pattern = quote!(Self::#name { #(#holder: __chosen,)* #rest });
        Ok(Self { name, selection, pattern, alternative })
    }

    /// The pattern of the discriminants that choose it, unless an earlier variant has them.
    fn selector(&self) -> TokenStream {
        match &self.selection {
            Selection::When(pattern) | Selection::AnyOf(pattern) => pattern.clone(),
            Selection::Other => quote!(_),
        }
    }
}

fn encode(variant: &Variant, earlier: &[Variant]) -> TokenStream {
    let Variant { pattern, alternative, .. } = variant;
    let name = variant.name.unraw().to_string();
    let discriminant = match &variant.selection {
        Selection::When(value) => quote!(&#value),
        // A reader goes by the discriminant alone, and would take the bytes for something else.
        _ => {
            let (taken, own) = (earlier.iter().map(Variant::selector), variant.selector());
            quote!({
                #[allow(unreachable_patterns)]
                let __fits = match *__chosen { #(#taken => false,)* #own => true, _ => false };
                if !__fits {
                    let __error = __hla::EncodeError::wrong_discriminant(__chosen, #name);
                    return ::core::result::Result::Err(__error);
                }
                __chosen
            })
        }
    };
    let rest = if alternative.0.is_empty() {
        quote!(__writer.no_alternative(__framing))
    } else {
        let fields = alternative.encode();
        quote! {
            __writer
                .alternative(__framing, |__writer| { #fields ::core::result::Result::Ok(()) })
                .map_err(|__error| __error.in_field(#name))
        }
    };
    quote!(#pattern => { __discriminant(#discriminant, __writer)?; #rest })
}

fn decode(variant: &Variant) -> TokenStream {
    let Variant { pattern, alternative, .. } = variant;
    let (name, selector) = (variant.name.unraw().to_string(), variant.selector());
    if alternative.0.is_empty() {
        return quote!(#selector => __reader.no_alternative(__framing).map(|()| #pattern),);
    }
    let fields = alternative.decode();
    quote! {
        #selector => __reader
            .alternative(__framing, |__reader| { #fields ::core::result::Result::Ok(#pattern) })
            .map_err(|__error| __error.in_field(#name)),
    }
}
