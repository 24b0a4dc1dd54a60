//! What a module says of itself.

use super::NoteReference;

/// The identification table. All of it is free text to the RTI.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identification {
    /// The model's name. In a FED file, the federation's.
    pub name: Option<String>,
    /// `FOM` or `SOM`, usually.
    pub model_type: Option<String>,
    /// The model's version.
    pub version: Option<String>,
    /// When it was last changed, as written.
    pub modification_date: Option<String>,
    /// Its security classification.
    pub security_classification: Option<String>,
    /// Its copyright notices.
    pub copyrights: Vec<String>,
    /// Who may not be given it.
    pub release_restrictions: Vec<String>,
    /// Why it was made.
    pub purpose: Option<String>,
    /// The field it applies to.
    pub application_domain: Option<String>,
    /// What it holds.
    pub description: Option<String>,
    /// What it does not suit.
    pub use_limitation: Option<String>,
    /// Where it has been used.
    pub use_history: Vec<String>,
    /// Words to find it by.
    pub keywords: Vec<SearchKeyword>,
    /// Its points of contact.
    pub contacts: Vec<Contact>,
    /// The documents and modules it refers to.
    pub references: Vec<Reference>,
    /// Anything else.
    pub other: Option<String>,
    /// Its icon.
    pub glyph: Option<Glyph>,
    /// The notes that the table refers to.
    pub notes: Vec<NoteReference>,
}

/// A word to find a model by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchKeyword {
    /// The vocabulary it comes from.
    pub taxonomy: Option<String>,
    /// The word.
    pub value: Option<String>,
}

/// A point of contact.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contact {
    /// The part played, such as `Primary author`.
    pub role: Option<String>,
    /// The person.
    pub name: Option<String>,
    /// The organization.
    pub organization: Option<String>,
    /// Telephone numbers.
    pub telephones: Vec<String>,
    /// E-mail addresses.
    pub emails: Vec<String>,
}

/// A document or module that a model refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The relation, such as `Dependency`.
    pub relation: Option<String>,
    /// Its name or address.
    pub identification: Option<String>,
}

/// A model's icon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glyph {
    /// The image format (2010).
    pub image_type: Option<String>,
    /// The image in base64 (2010).
    pub data: Option<String>,
    /// The image as a URI, which is never opened.
    pub href: Option<String>,
    /// The text to show in its stead.
    pub alt: Option<String>,
    /// Its width in pixels.
    pub width: Option<u32>,
    /// Its height in pixels.
    pub height: Option<u32>,
}
