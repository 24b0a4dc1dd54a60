//! The identification table, which the 2000 edition writes as XML attributes of the root.

use super::{Node, note_references};
use crate::omt::{Contact, Glyph, Identification, Reference, SearchKeyword};

pub(super) fn read(root: &Node) -> Identification {
    let table = root.child("modelIdentification").unwrap_or(root);
    let mut contacts: Vec<_> = table.each("poc").map(contact).collect();
    contacts.extend(Some(contact(table)).filter(|contact| *contact != Contact::default()));
    contacts.extend(table.string("sponsor").map(|sponsor| Contact {
        role: Some("Sponsor".to_owned()),
        organization: Some(sponsor),
        ..Contact::default()
    }));

    let reference = |node: &Node| Reference {
        relation: node.string("type"),
        identification: node.string("identification").or(node.value().map(str::to_owned)),
    };
    let keyword = |node: &Node| SearchKeyword {
        taxonomy: node.string("taxonomy"),
        value: node.string("keywordValue"),
    };
    Identification {
        name: table.string("name"),
        model_type: table.string("type"),
        version: table.string("version"),
        modification_date: table.string("modificationDate").or_else(|| table.string("date")),
        security_classification: table.string("securityClassification"),
        copyrights: table.strings("copyright"),
        release_restrictions: table.strings("releaseRestriction"),
        purpose: table.string("purpose"),
        application_domain: table.string("applicationDomain").or_else(|| table.string("appDomain")),
        description: table.string("description"),
        use_limitation: table.string("useLimitation"),
        use_history: table.strings("useHistory"),
        keywords: table.each("keyword").map(keyword).collect(),
        contacts,
        references: table
            .each("reference")
            .chain(table.each("references"))
            .map(reference)
            .collect(),
        other: table.string("other"),
        glyph: table.child("glyph").map(glyph),
        notes: note_references(table),
    }
}

fn contact(node: &Node) -> Contact {
    Contact {
        role: node.string("pocType"),
        name: node.string("pocName"),
        organization: node.string("pocOrg"),
        telephones: [node.strings("pocTelephone"), node.strings("pocPhone")].concat(),
        emails: node.strings("pocEmail"),
    }
}

fn glyph(node: &Node) -> Glyph {
    let pixels = |name| node.cell(name).and_then(|(size, _)| size.parse().ok());
    Glyph {
        image_type: node.string("type"),
        data: node.value().map(str::to_owned),
        href: node.string("href"),
        alt: node.string("alt"),
        width: pixels("width"),
        height: pixels("height"),
    }
}
