//! A struct for each class.
//!
//! An object class holds its superclass and dereferences to it, so each attribute is written once.
//! An interaction class has all its parameters as fields, so that it can be written as a literal.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::datatypes::{Datatypes, RustType};
use super::docs::Docs;
use super::names::{Accessors, Scope, TypeNames};
use super::picks::Picks;
use crate::omt::{self, About, ObjectModel, PRIVILEGE_TO_DELETE, superclasses};

pub(super) fn generate(
    model: &ObjectModel,
    picks: &Picks,
    names: &TypeNames,
    datatypes: &mut Datatypes,
) -> TokenStream {
    let mut items = TokenStream::new();
    for path in picks.paths() {
        let class = Class { path, names };
        items.extend(match model.object_classes.contains_key(path) {
            true => class.object(model, datatypes),
            false => class.interaction(model, datatypes),
        });
    }
    items
}

struct Class<'a> {
    path: &'a str,
    names: &'a TypeNames<'a>,
}

/// An attribute or a parameter.
struct Member<'a> {
    name: &'a str,
    number: Literal,
    is_inherited: bool,
    field: Ident,
    rust: RustType,
    docs: Docs,
}

impl<'a> Class<'a> {
    /// Its own path and those of its superclasses, the root first.
    fn lineage(&self) -> Vec<&'a str> {
        let mut lineage: Vec<_> = [self.path].into_iter().chain(superclasses(self.path)).collect();
        lineage.reverse();
        lineage
    }

    fn superclass(&self) -> Option<&Ident> {
        superclasses(self.path).next().map(|path| self.names.class(path))
    }

    fn object(&self, model: &'a ObjectModel, datatypes: &mut Datatypes) -> TokenStream {
        let name = self.names.class(self.path);
        let (mut scope, mut members, mut methods) = (Scope::default(), Vec::new(), Vec::new());
        for path in self.lineage() {
            let attributes = model.object_classes[path].attributes.iter();
            for (name, attribute) in attributes.filter(|(name, _)| *name != PRIVILEGE_TO_DELETE) {
                let accessors = scope.accessors(name);
                let rust =
                    datatypes.of_member(name, &attribute.about, attribute.datatype.as_deref());
                let member = Member {
                    name,
                    number: Literal::usize_unsuffixed(members.len()),
                    is_inherited: path != self.path,
                    field: accessors.getter.clone(),
                    docs: attribute_docs(name, attribute, &rust),
                    rust,
                };
                methods.push(member.accessors(&accessors));
                members.push(member);
            }
        }
        members.retain(|member| !member.is_inherited);

        let about = &model.object_classes[self.path].about;
        let docs = Docs::of(about).and(format!("The object class {}.", self.path));
        let fields = members.iter().map(Member::declaration);
        let methods = (!methods.is_empty()).then(|| quote!(impl #name { #(#methods)* }));
        let debug = self.debug(&members);
        let root = quote!(support::Root);
        let superclass = self.superclass().map_or(root, |superclass| quote!(#superclass));
        let inherited = self.superclass().map(|_| {
            [
                quote!(typed::Class::encode_member(&self.superclass, member, out)),
                quote!(typed::Class::decode_member(&mut self.superclass, member, bytes)),
            ]
        });
        let class = self.implementation(quote!(ObjectClassHandle), &members, inherited);
        quote! {
            #docs
            #[derive(Clone, Default, PartialEq)]
            pub struct #name {
                superclass: #superclass,
                #(#fields,)*
            }

            #methods

            #debug

            impl ::std::ops::Deref for #name {
                type Target = #superclass;
                fn deref(&self) -> &#superclass {
                    &self.superclass
                }
            }

            impl ::std::ops::DerefMut for #name {
                fn deref_mut(&mut self) -> &mut #superclass {
                    &mut self.superclass
                }
            }

            #class
        }
    }

    /// An object shows as a flat list of the attributes that have a value, as most of RPR's have none.
    fn debug(&self, declared: &[Member]) -> TokenStream {
        let name = self.names.class(self.path);
        let title = name.to_string();
        let fields = declared.iter().map(|member| &member.field);
        let labels = fields.clone().map(Ident::to_string);
        quote! {
            impl support::Listed for #name {
                fn list(this: &Self, list: &mut ::std::fmt::DebugStruct<'_, '_>) {
                    support::Listed::list(&this.superclass, list);
                    #(support::list(list, #labels, &this.#fields);)*
                }
            }

            impl ::std::fmt::Debug for #name {
                fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                    support::debug(self, #title, f)
                }
            }
        }
    }

    fn interaction(&self, model: &'a ObjectModel, datatypes: &mut Datatypes) -> TokenStream {
        let name = self.names.class(self.path);
        let (mut scope, mut members) = (Scope::default(), Vec::new());
        for path in self.lineage() {
            for (name, parameter) in &model.interaction_classes[path].parameters {
                let rust =
                    datatypes.of_member(name, &parameter.about, parameter.datatype.as_deref());
                members.push(Member {
                    name,
                    number: Literal::usize_unsuffixed(members.len()),
                    is_inherited: path != self.path,
                    field: scope.field(name),
                    docs: member_docs(&parameter.about, &rust)
                        .and(format!("The parameter {name}.")),
                    rust,
                });
            }
        }

        let class = &model.interaction_classes[self.path];
        let docs = Docs::of(&class.about).and(format!(
            "The interaction class {}. {}",
            self.path,
            travel(&class.delivery)
        ));
        let (field_docs, fields) =
            (members.iter().map(|it| &it.docs), members.iter().map(Member::declaration));
        let class = self.implementation(quote!(InteractionClassHandle), &members, None);
        quote! {
            #docs
            #[derive(Clone, Debug, Default, PartialEq)]
            pub struct #name {
                #(#field_docs pub #fields,)*
            }

            #class
        }
    }

    /// `members` are the struct's fields. `others` encodes and decodes any that are not.
    fn implementation(
        &self,
        handle: TokenStream,
        members: &[Member],
        others: Option<[TokenStream; 2]>,
    ) -> TokenStream {
        let (name, path) = (self.names.class(self.path), self.path);
        let superclass = match self.superclass() {
            Some(superclass) => quote!(Some(<#superclass as typed::Class>::DESCRIPTION)),
            None => quote!(None),
        };
        let declared = members.iter().filter(|it| !it.is_inherited).map(|it| it.name);
        let unused = (members.is_empty() && others.is_none()).then(|| quote!(#[allow(unused)]));
        let [encode_other, decode_other] = others.unwrap_or([quote!(Ok(false)), quote!(Ok(()))]);
        let encode = dispatch(
            members,
            encode_other,
            |field, encoding| quote!(support::encode::<#encoding>(&self.#field, out)),
        );
        let decode = dispatch(
            members,
            decode_other,
            |field, encoding| quote!(support::decode::<#encoding>(&mut self.#field, bytes)),
        );
        quote! {
            #unused
            impl typed::Class for #name {
                type Handle = ::federate_sdk::#handle;
                const DESCRIPTION: &support::Description =
                    &support::Description::of::<Self>(#path, #superclass, &[#(#declared),*]);

                fn encode_member(&self, member: usize, out: &mut Vec<u8>) -> support::Encoded {
                    #encode
                }

                fn decode_member(&mut self, member: usize, bytes: &[u8]) -> support::Decoded {
                    #decode
                }
            }
        }
    }
}

/// A `match` on a member's number.
fn dispatch(
    members: &[Member],
    otherwise: TokenStream,
    arm: impl Fn(&Ident, &TokenStream) -> TokenStream,
) -> TokenStream {
    if members.is_empty() {
        return otherwise;
    }
    let numbers = members.iter().map(|member| &member.number);
    let arms = members.iter().map(|member| arm(&member.field, member.rust.encoding()));
    quote!(match member { #(#numbers => #arms,)* _ => #otherwise })
}

impl Member<'_> {
    fn declaration(&self) -> TokenStream {
        let (field, value) = (&self.field, &self.rust.value);
        quote!(#field: Option<#value>)
    }

    /// The methods of an inherited attribute are the superclass's.
    fn accessors(&self, Accessors { getter, setter, constant }: &Accessors) -> TokenStream {
        let Self { number, docs, rust: RustType { value, .. }, .. } = self;
        let summary = |verb: &str| Docs::default().and(format!("{verb} {}.", self.name));
        let (names, sets) = (
            summary("Names the attribute"),
            summary("Sets, and marks for the next update, the attribute"),
        );
        let constant = quote! {
            #names
            pub const #constant: typed::Attribute<Self> = typed::Attribute::at(#number);
        };
        if self.is_inherited {
            return constant;
        }
        let (given, get, taken, set) = match self.rust {
            RustType { is_text: true, .. } => {
                (quote!(&str), quote!(.as_deref()), quote!(impl Into<String>), quote!(.into()))
            }
            RustType { is_copy: true, .. } => (value.clone(), quote!(), value.clone(), quote!()),
            _ => (quote!(&#value), quote!(.as_ref()), value.clone(), quote!()),
        };
        quote! {
            #constant

            #docs
            #[inline]
            pub fn #getter(&self) -> Option<#given> {
                self.#getter #get
            }

            #sets
            #[inline]
            pub fn #setter(&mut self, value: #taken) {
                self.#getter = Some(value #set);
                support::mark(self, #number);
            }
        }
    }
}

fn member_docs(about: &About, rust: &RustType) -> Docs {
    Docs::of(about).and(rust.remark.as_deref().unwrap_or_default())
}

fn attribute_docs(name: &str, attribute: &omt::Attribute, rust: &RustType) -> Docs {
    member_docs(&attribute.about, rust)
        .and(format!("The attribute {name}. {}", travel(&attribute.delivery)))
        .and_facts([("Updated", attribute.update_condition.as_deref())])
}

fn travel(delivery: &omt::Delivery) -> String {
    match (&delivery.transportation, &delivery.order) {
        (Some(way), Some(order)) => format!("Sent by {} in {} order.", way.value, order.value),
        _ => String::new(),
    }
}
