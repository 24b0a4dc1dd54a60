//! The methods that follow from the service table alone.

use rti_protocol::*;

/// One row. It gives nothing unless it names a method.
macro_rules! plain_method {
    ($(#[$doc:meta])* $kind:ident::$name:ident($($field:ident: $type:ty),*) [$($reply:ty)?] []) => {};
    ($(#[$doc:meta])* $kind:ident::$name:ident($($field:ident: $type:ty),*) [] [$method:ident]) => {
        plain_method!($(#[$doc])* $kind::$name($($field: $type),*) [()] [$method]);
    };
    ($(#[$doc:meta])* $kind:ident::$name:ident($($field:ident: $type:ty),*) [$reply:ty] [$method:ident]) => {
        both!(impl Federate {
            $(#[$doc])*
            pub async fn $method(&mut self $(, $field: impl Into<$type>)*) -> Result<$reply> {
                self.ask($kind::$name { $($field: $field.into()),* }).await
            }
        });
    };
}

macro_rules! plain_methods {
    ($(
        $(#[$group_doc:meta])* $group:ident($kind:ident) {$(
            $(#[$doc:meta])*
            [$($number:literal),*] $name:ident($($field:ident: $type:ty),*)
            $(-> $reply:ty)? $(=> $method:ident)?;
        )*}
    )*) => {$($(
        plain_method!($(#[$doc])* $kind::$name($($field: $type),*) [$($reply)?] [$($method)?]);
    )*)*};
}

with_calls!(plain_methods);
