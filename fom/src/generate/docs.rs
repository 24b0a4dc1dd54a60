//! Doc comments in which the FOM's text stays text.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::diagnostic::is_control;
use crate::omt::About;

const WIDTH: usize = 88;

/// Paragraphs of a doc comment.
#[derive(Clone, Default)]
pub(super) struct Docs(Vec<String>);

impl Docs {
    /// A definition's semantics, if it has any.
    pub fn of(about: &About) -> Self {
        about.semantics.iter().flat_map(|it| it.split("\n\n")).fold(Self::default(), Self::and)
    }

    /// Adds a paragraph of plain text.
    pub fn and(mut self, text: impl AsRef<str>) -> Self {
        let words = text.as_ref().split(|c: char| c.is_whitespace() || is_control(c));
        let mut lines: Vec<String> = Vec::new();
        for word in words.filter(|word| !word.is_empty()) {
            match lines.last_mut() {
                Some(line) if line.len() + word.len() < WIDTH => *line += &escaped(word, false),
                _ => lines.push(escaped(word, true)),
            }
        }
        if !lines.is_empty() && !self.0.is_empty() {
            self.0.push(String::new());
        }
        self.0.extend(lines);
        self
    }

    /// Adds a paragraph of the facts that are given, as in `Units: m. Accuracy: 0.1.`
    pub fn and_facts<const N: usize>(self, facts: [(&str, Option<&str>); N]) -> Self {
        let stated = facts.into_iter().filter_map(|(label, fact)| {
            Some(format!("{label}: {}. ", fact?.trim_end().trim_end_matches('.')))
        });
        self.and(stated.collect::<String>())
    }
}

/// A space and the word, with a backslash before whatever Markdown would act on.
fn escaped(word: &str, opens_line: bool) -> String {
    let after_number = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let list_marker = opens_line.then_some(word.len() - after_number.len());
    let mut text = " ".to_owned();
    for (at, c) in word.char_indices() {
        if r"\`*_[]<>|~&".contains(c) || list_marker == Some(at) && "#+-=.):".contains(c) {
            text.push('\\');
        }
        text.push(c);
    }
    text
}

impl ToTokens for Docs {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let lines = &self.0;
        tokens.extend(quote!(#(#[doc = #lines])*));
    }
}
