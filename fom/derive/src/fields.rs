//! The fields of a struct or of a variant, which are laid out as a fixed record.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{BinOp, Error, Expr, Ident, Member, Result, Type};

use crate::attributes::FieldOptions;

pub(crate) struct Fields(pub Vec<Field>);

pub(crate) struct Field {
    pub member: Member,
    /// The local variable that holds it, named so that no item of the user's can be in the way.
    pub binding: Ident,
    /// What errors call it. A lone unnamed field goes by the name of what wraps it.
    pub name: String,
    encoding: Type,
    count: Option<TokenStream>,
}

impl Fields {
    pub fn parse(declared: &syn::Fields) -> Result<Self> {
        let mut fields = Self(Vec::new());
        for (index, (field, member)) in declared.iter().zip(declared.members()).enumerate() {
            let options = FieldOptions::parse(&field.attrs)?;
            fields.0.push(Field {
                member,
                binding: format_ident!("__field{index}"),
                name: field.ident.as_ref().map(|name| name.unraw().to_string()).unwrap_or_default(),
                encoding: options.with.unwrap_or_else(|| field.ty.clone()),
                count: options.count.map(|count| fields.count(&count)).transpose()?,
            });
        }
        Ok(fields)
    }

    /// The inside of the braces, both to take a value apart and to put one together.
    pub fn pattern(&self) -> TokenStream {
        self.0.iter().map(|Field { member, binding, .. }| quote!(#member: #binding,)).collect()
    }

    pub fn alignment(&self) -> TokenStream {
        let encodings = self.0.iter().map(|field| &field.encoding);
        quote!(__hla::largest(&[#(<#encodings as __hla::Encoding>::ALIGNMENT),*]))
    }

    /// Statements that write the bindings.
    pub fn encode(&self) -> TokenStream {
        let statement = |Field { binding, name, encoding, count, .. }: &Field| {
            let call = match count {
                None => quote!(__writer.component::<#encoding>(#binding)),
                Some(count) => quote!(<#encoding>::encode_counted(#binding, #count, __writer)),
            };
            quote!(#call.map_err(|__error| __error.in_field(#name))?;)
        };
        self.0.iter().map(statement).collect()
    }

    /// Statements that read the bindings.
    pub fn decode(&self) -> TokenStream {
        let statement = |Field { binding, name, encoding, count, .. }: &Field| {
            let call = match count {
                None => quote!(__reader.component::<#encoding>()),
                Some(count) => quote!(<#encoding>::decode_counted(#count, __reader)),
            };
            quote!(let #binding = #call.map_err(|__error| __error.in_field(#name))?;)
        };
        self.0.iter().map(statement).collect()
    }

    /// `formula` over the bindings so far. They come off the wire, so nothing in it may overflow.
    fn count(&self, formula: &Expr) -> Result<TokenStream> {
        let refusal = || {
            let cause = "a count is made of earlier fields, whole numbers, + and *";
            Error::new_spanned(formula, cause)
        };
        match formula {
            Expr::Lit(number) => Ok(quote!(#number)),
            Expr::Paren(inner) => self.count(&inner.expr),
            Expr::Path(path) => {
                let name = path.path.require_ident()?.unraw();
                let field = self.0.iter().find(|field| name == field.name).ok_or_else(refusal)?;
                let binding = &field.binding;
                Ok(quote!(#binding.to_owned().try_into().unwrap_or(::core::primitive::usize::MAX)))
            }
            Expr::Binary(binary) => {
                let operation = match binary.op {
                    BinOp::Add(_) => quote!(saturating_add),
                    BinOp::Mul(_) => quote!(saturating_mul),
                    _ => return Err(refusal()),
                };
                let (left, right) = (self.count(&binary.left)?, self.count(&binary.right)?);
                Ok(quote!(::core::primitive::usize::#operation(#left, #right)))
            }
            _ => Err(refusal()),
        }
    }
}
