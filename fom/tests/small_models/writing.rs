//! Writing a merged model as XML.

use crate::{rewritten::assert_reads_back, *};

#[test]
fn every_table_is_read_back() {
    assert_reads_back(&load(HARBOUR).unwrap(), "Harbour");
}

#[test]
fn users_text_stays_text() {
    let note = "<notes><note><label>n</label><semantics>&lt;/note> &amp;lt; ]]&gt; é</semantics></note></notes>";
    let fom = load(xml(2025, note)).unwrap();
    assert_eq!(fom.model().notes["n"].semantics.as_deref(), Some("</note> &lt; ]]> é"));
    assert_reads_back(&fom, "<a b=\"&\">");
    assert!(fom.to_xml("a\u{1b}b").contains("<name>a\u{fffd}b</name>"));
}

#[test]
fn the_built_in_mim_can_be_given_as_a_mim() {
    let fom = load(HARBOUR).unwrap();
    let mim = Module::parse("mim", fom.mim_text().as_bytes()).unwrap();
    assert_eq!(
        mim.model().interaction_classes.len(),
        Fom::merge(&[], None).unwrap().fdd().interaction_classes().count()
    );
    assert_eq!(Fom::merge(fom.modules(), Some(&mim)).unwrap().fdd(), fom.fdd());
}
