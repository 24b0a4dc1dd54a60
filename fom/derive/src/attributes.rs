//! What `#[hla(...)]` may say on a type, a variant and a field.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Error, Expr, Pat, Path, Result, Type, Variant, parse_quote};

pub(crate) struct TypeOptions {
    /// Where the `encoding` module is.
    pub module: Path,
    /// An enumeration is a variant record whose alternatives are all empty, so this is also its
    /// representation.
    pub discriminant: Option<Type>,
    /// A `VariantForm` other than the plain one.
    pub form: Option<TokenStream>,
    pub is_always_inlined: bool,
}

impl TypeOptions {
    pub fn parse(attributes: &[Attribute]) -> Result<Self> {
        let module = parse_quote!(::federate_sdk::encoding);
        let mut options = Self { module, discriminant: None, form: None, is_always_inlined: false };
        each_option(attributes, |name, option| {
            match name {
                "crate" => options.module = option.value()?.parse()?,
                "representation" | "discriminant" => {
                    options.discriminant = Some(option.value()?.parse()?);
                }
                "extendable" => options.form = Some(quote!(Extendable)),
                "rpr_extended" => options.form = Some(quote!(RprExtended)),
                "inline" => options.is_always_inlined = true,
                _ => {
                    return Err(option.error(
                        "expected representation, discriminant, extendable, rpr_extended, inline or crate",
                    ));
                }
            }
            Ok(())
        })?;
        Ok(options)
    }
}

/// The values of the discriminant that choose a variant.
pub(crate) enum Selection {
    /// One, which serves as a pattern and as an expression.
    When(TokenStream),
    /// Those that match a pattern.
    AnyOf(TokenStream),
    /// Those that choose no other.
    Other,
}

impl Selection {
    pub fn parse(variant: &Variant) -> Result<Self> {
        let mut selection =
            variant.discriminant.as_ref().map(|(_, value)| Self::When(value.to_token_stream()));
        each_option(&variant.attrs, |name, option| {
            selection = Some(match name {
                "when" => Self::When(Pat::parse_single(option.value()?)?.into_token_stream()),
                "any_of" => Self::AnyOf(Pat::parse_multi(option.value()?)?.into_token_stream()),
                "other" => Self::Other,
                _ => return Err(option.error("expected when, any_of or other")),
            });
            Ok(())
        })?;
        let cause = "a variant needs #[hla(when = ...)], #[hla(any_of = ...)] or #[hla(other)]";
        selection.ok_or_else(|| Error::new_spanned(&variant.ident, cause))
    }
}

#[derive(Default)]
pub(crate) struct FieldOptions {
    /// The marker that names its wire form.
    pub with: Option<Type>,
    /// The length of a lengthless array, from earlier fields.
    pub count: Option<Expr>,
}

impl FieldOptions {
    pub fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        each_option(attributes, |name, option| {
            match name {
                "with" => options.with = Some(option.value()?.parse()?),
                "count" => options.count = Some(option.value()?.parse()?),
                _ => return Err(option.error("expected with or count")),
            }
            Ok(())
        })?;
        Ok(options)
    }
}

fn each_option(
    attributes: &[Attribute],
    mut take: impl FnMut(&str, &ParseNestedMeta) -> Result<()>,
) -> Result<()> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("hla")).try_for_each(|list| {
        list.parse_nested_meta(|option| take(&option.path.to_token_stream().to_string(), &option))
    })
}
