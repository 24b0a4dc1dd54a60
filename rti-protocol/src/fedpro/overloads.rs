//! Both directions of the encoding of services, from one line for each number.

/// Defines `put` and `get` for the variants of an enum.
///
/// A line gives the number, the fields on the wire, and then the variant in a form that is both a
/// pattern and an expression. Fields after `without` are not on the wire, and must have their default
/// values. Where several lines fit a value, the first is used.
macro_rules! overloads {
    ($type:ty: $(
        [$number:literal] ($($field:ident),*) $variant:ident $shape:tt
        $(without $($unsent:ident),+)?;
    )*) => {
        /// Appends the envelope and gives its number, or does nothing if no line fits.
        #[inline]
        pub fn put(value: &$type, out: &mut Writer<'_>) -> Option<u16> {
            match value {
                $($variant $shape $(if $(is_default($unsent))&&+)? => {
                    out.at($number).message(|_out| { $(_out.put($field);)* });
                    Some($number)
                })*
                _ => None,
            }
        }

        /// `None` if no line has that number.
        #[inline]
        pub fn get(number: u16, message: &[u8], terms: &mut Terms) -> Result<Option<$type>> {
            Ok(Some(match number {
                $($number => {
                    read!(message, terms => $($field),*);
                    $($(let $unsent = Default::default();)+)?
                    $variant $shape
                })*
                _ => return Ok(None),
            }))
        }
    };
}
pub(super) use overloads;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
