//! HLA 1.3 FED files.
//!
//! Later editions have no routing spaces, so naming a space makes its dimensions available.

use super::builder::Builder;
use super::lines::Lines;
use crate::omt::*;
use crate::{Error, Place, limits};

/// A list: `(keyword word... (clause)...)`.
#[derive(Default)]
struct Clause<'a> {
    line: u32,
    words: Vec<&'a str>,
    clauses: Vec<Clause<'a>>,
}

impl<'a> Clause<'a> {
    fn is(&self, keyword: &str) -> bool {
        self.word(0).is_some_and(|word| word.eq_ignore_ascii_case(keyword))
    }

    fn word(&self, index: usize) -> Option<&'a str> {
        self.words.get(index).copied()
    }

    fn each(&self, keyword: &str) -> impl Iterator<Item = &Self> {
        self.clauses.iter().filter(move |clause| clause.is(keyword))
    }
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<Identification, Error> {
    let file = parse(text, &builder.start)?;
    let fed = match &file.clauses[..] {
        [fed] if fed.is("FED") => fed,
        [fed, extra, ..] if fed.is("FED") => {
            let cause =
                "this list comes after the end of (FED ...); is there a \")\" too many above?";
            return Err(Error::unreadable(&builder.place(extra.line), cause));
        }
        _ => return Err(builder.invalid(1, "the file is not an object model: it has no (FED ...)")),
    };
    builder.is_fed = true;
    let mut reader = Reader { builder, spaces: Table::new(), expanded: 0 };
    reader.expect(fed, 1, &["Federation", "FEDversion", "spaces", "objects", "interactions"]);
    for space in reader.section(fed, "spaces", "space") {
        reader.space(space)?;
    }
    for class in reader.section(fed, "objects", "class") {
        reader.object_class(class, None)?;
    }
    for class in reader.section(fed, "interactions", "class") {
        reader.interaction_class(class, None)?;
    }
    let name = fed.each("Federation").find_map(|clause| clause.word(1)).map(str::to_owned);
    Ok(Identification { name, ..Identification::default() })
}

/// Returns the whole file as one clause.
fn parse<'a>(text: &'a str, start: &Place) -> Result<Clause<'a>, Error> {
    let mut lines = Lines::new(text, start);
    let (mut current, mut outer) = (Clause::default(), Vec::new());
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let line = lines.advance(text.len() - rest.len());
        let length = match first {
            ';' => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '(' => {
                outer.push(std::mem::replace(&mut current, Clause { line, ..Clause::default() }));
                lines.admit(outer.len())?;
                1
            }
            ')' => {
                let parent = outer.pop().ok_or_else(|| lines.error("this \")\" closes nothing"))?;
                let closed = std::mem::replace(&mut current, parent);
                current.clauses.push(closed);
                1
            }
            _ => {
                let (word, length) =
                    word(rest).ok_or_else(|| lines.error("a quote is not closed"))?;
                if outer.is_empty() {
                    return Err(lines.error(format_args!("\"{word}\" is outside (FED ...)")));
                }
                lines.admit(outer.len())?;
                current.words.push(word);
                length
            }
        };
        rest = rest[length..].trim_start();
    }
    if !outer.is_empty() {
        let keyword = current.word(0).unwrap_or_default();
        let cause = format_args!("unbalanced parentheses: the \"({keyword}\" here is never closed");
        return Err(Error::unreadable(&start.at(current.line), cause));
    }
    Ok(current)
}

/// The word that `text` starts with, and its length with any quotes.
fn word(text: &str) -> Option<(&str, usize)> {
    if let Some(quoted) = text.strip_prefix('"') {
        let end = quoted.find(['"', '\n', '\r']).filter(|&end| quoted[end..].starts_with('"'))?;
        return Some((&quoted[..end], end + 2));
    }
    let end = text.find(|c: char| c.is_whitespace() || "();".contains(c)).unwrap_or(text.len());
    Some((&text[..end], end))
}

struct Reader<'a> {
    builder: &'a mut Builder,
    /// The dimensions of each routing space.
    spaces: Table<Vec<String>>,
    /// The bytes taken by copying a space's dimensions to each place that names it.
    expanded: usize,
}

impl Reader<'_> {
    /// Warns of what `clause` holds beyond `words` words and the clauses in `keywords`.
    fn expect(&mut self, clause: &Clause, words: usize, keywords: &[&str]) {
        if let Some(extra) = clause.word(words) {
            self.builder.warn(clause.line, format_args!("unexpected word \"{extra}\" is ignored"));
        }
        for inner in clause.clauses.iter().filter(|c| !keywords.iter().any(|k| c.is(k))) {
            let keyword = inner.word(0).unwrap_or_default();
            self.builder.warn(inner.line, format_args!("unexpected ({keyword} ...) is ignored"));
        }
    }

    fn section<'c, 't>(
        &mut self,
        fed: &'c Clause<'t>,
        section: &'c str,
        row: &'c str,
    ) -> Vec<&'c Clause<'t>> {
        let sections = fed.each(section).inspect(|section| self.expect(section, 1, &[row]));
        sections.flat_map(|section| section.each(row)).collect()
    }

    fn space(&mut self, space: &Clause) -> Result<(), Error> {
        self.expect(space, 2, &["dimension"]);
        let name = self.builder.name("space", space.word(1), space.line)?;
        let mut dimensions = self.spaces.swap_remove(&name).unwrap_or_default();
        for clause in space.each("dimension") {
            self.expect(clause, 2, &[]);
            let place = self.builder.place(clause.line);
            let name = self.builder.name("dimension", clause.word(1), clause.line)?;
            self.builder
                .model
                .dimensions
                .entry(name.clone())
                .or_insert(Dimension::new(About::at(place)));
            dimensions.push(name);
        }
        self.spaces.insert(name, dimensions);
        Ok(())
    }

    fn object_class(&mut self, clause: &Clause, parent: Option<&str>) -> Result<(), Error> {
        self.expect(clause, 2, &["attribute", "class"]);
        let path = self.builder.class_path(OBJECT_ROOT, parent, clause.word(1), clause.line)?;
        let mut class = ObjectClass::new(self.about(clause));
        for member in clause.each("attribute") {
            self.expect(member, 5, &[]);
            // On the class, as in 2025: a copy on each attribute would say no more.
            self.add_dimensions(member, &mut class.dimensions)?;
            let attribute = Attribute::new(self.about(member), self.delivery(member)?);
            self.builder.add_attribute((&path, &mut class), member.word(1), attribute)?;
        }
        self.builder.add_object_class(&path, class)?;
        clause.each("class").try_for_each(|subclass| self.object_class(subclass, Some(&path)))
    }

    fn interaction_class(&mut self, clause: &Clause, parent: Option<&str>) -> Result<(), Error> {
        self.expect(clause, 5, &["parameter", "class"]);
        let path =
            self.builder.class_path(INTERACTION_ROOT, parent, clause.word(1), clause.line)?;
        let mut class = InteractionClass::new(self.about(clause), self.delivery(clause)?);
        self.add_dimensions(clause, &mut class.delivery.dimensions)?;
        for member in clause.each("parameter") {
            self.expect(member, 2, &[]);
            let parameter = Parameter { about: self.about(member), datatype: None };
            self.builder.add_parameter((&path, &mut class), member.word(1), parameter)?;
        }
        self.builder.add_interaction_class(&path, class)?;
        clause.each("class").try_for_each(|subclass| self.interaction_class(subclass, Some(&path)))
    }

    /// From `(keyword name transportation order space)`.
    fn delivery(&mut self, clause: &Clause) -> Result<Delivery, Error> {
        let (builder, line) = (&mut *self.builder, clause.line);
        Ok(Delivery {
            transportation: clause
                .word(2)
                .map(|name| builder.transportation(Some(name), line))
                .transpose()?,
            order: clause.word(3).map(|word| builder.binding("order", word, line)).transpose()?,
            dimensions: Table::new(),
        })
    }

    /// From `(keyword name transportation order space)`.
    fn add_dimensions(
        &mut self,
        clause: &Clause,
        available: &mut Table<Place>,
    ) -> Result<(), Error> {
        let Some(space) = clause.word(4) else { return Ok(()) };
        let dimensions = self.spaces.get(space).ok_or_else(|| {
            let name = clause.words[1];
            let cause = format_args!(
                "\"{name}\" names the routing space \"{space}\", which is not declared"
            );
            self.builder.invalid(clause.line, cause)
        })?;
        let place = self.builder.place(clause.line);
        self.expanded +=
            dimensions.iter().map(|name| name.len() + size_of::<(String, Place)>()).sum::<usize>();
        if self.expanded > limits::MODULE_BYTES {
            let limit = limits::MODULE_BYTES >> 20;
            let cause = format!("the uses of routing spaces expand past the limit of {limit} MiB");
            return Err(Error::unreadable(&place, cause));
        }
        for name in dimensions {
            available.entry(name.clone()).or_insert_with(|| place.clone());
        }
        Ok(())
    }

    fn about(&self, clause: &Clause) -> About {
        About::at(self.builder.place(clause.line))
    }
}
