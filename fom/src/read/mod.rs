//! From bytes to the tables of one module.

mod builder;
mod fed;
mod lines;
mod xml;

use crate::module::Parsed;
use crate::{Error, Format, Place, limits};
use builder::Builder;

pub(crate) fn module(name: &str, bytes: &[u8]) -> Result<Parsed, Error> {
    let refuse = |cause: &str| Error::unreadable(&Place::start_of(name), cause);
    if bytes.len() > limits::MODULE_BYTES {
        let limit = limits::MODULE_BYTES >> 20;
        return Err(refuse(&format!("the file is larger than the limit of {limit} MiB")));
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(refuse("the file is a zip archive; unpack it and give the modules inside"));
    }
    let text = xmloxide::encoding::decode_to_utf8(bytes)
        .map_err(|error| refuse(&format!("{}: {NOT_TEXT}", error.message)))?;
    decoded(name, text)
}

pub(crate) fn decoded(name: &str, text: String) -> Result<Parsed, Error> {
    let start = Place::start_of(name);
    let refuse = |cause: &str| Error::unreadable(&start, cause);
    if text.contains('\0') {
        return Err(refuse(NOT_TEXT));
    }

    let mut builder = Builder::new(start.clone());
    let (format, identification) = match text.trim_start().chars().next() {
        Some('<') => xml::read(&text, &mut builder)?,
        Some('(' | ';') => (Format::Fed, fed::read(&text, &mut builder)?),
        Some(_) => return Err(refuse(NO_MODEL)),
        None => return Err(refuse("the file is empty")),
    };
    let warnings = builder.union.warnings.sorted();
    Ok(Parsed {
        name: name.to_owned(),
        text,
        format,
        identification,
        model: builder.model,
        warnings,
    })
}

const NOT_TEXT: &str = "the file is binary, or is not in the encoding that it declares; \
    save it as UTF-8 and let its XML declaration, if it has one, say so";

const NO_MODEL: &str = "the file is not an object model, or is not in the encoding that it \
    declares: XML starts with \"<\" and a FED file with \"(FED\"";
