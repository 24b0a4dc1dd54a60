//! Other legal ways to save the same model. Each keeps every line where it was.

use regex::Regex;

pub type Resave = fn(&str) -> Vec<u8>;

pub const FORMS: [(&str, Resave); 5] = [
    ("UTF-16LE", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
    ("Latin-1", latin1),
    ("prefixed elements", prefixed),
    ("CR LF", |text| text.replace("\r\n", "\n").replace('\n', "\r\n").into_bytes()),
];

fn declare(text: &str, encoding: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let declaration = format!("<?xml version=\"1.0\" encoding=\"{encoding}\"?>");
    Regex::new(r"^<\?xml.*?\?>").unwrap().replace(text, declaration).into_owned()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", declare(text, "UTF-16")).encode_utf16().flat_map(bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for c in declare(text, "ISO-8859-1").chars() {
        match c {
            '\0'..='\x7f' | '\u{a0}'..='\u{ff}' => bytes.push(c as u8),
            _ => bytes.extend(format!("&#{};", c as u32).bytes()),
        }
    }
    bytes
}

fn prefixed(text: &str) -> Vec<u8> {
    let text = Regex::new("<(/?)([A-Za-z])").unwrap().replace_all(text, "<${1}omt:$2");
    text.replace("xmlns=", "xmlns:omt=").into_bytes()
}
