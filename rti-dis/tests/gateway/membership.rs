//! The gateway as a program, and as a member that others must not wait for.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use federate_sdk::{
    Callback, FederationSpec, FomModule, ModuleForm, SaveStatus, blocking::Federate,
};

use crate::{
    member::*,
    pdus::*,
    site::{FEDERATION, Rti},
};

const SOCKETS: [&str; 4] = ["--listen", "127.0.0.1:0", "--send", "127.0.0.1:9"];

#[track_caller]
fn assert_fails(command: &mut Command, status: i32, words: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(status) && message.contains(words), "{message}");
}

#[test]
fn a_gateway_that_cannot_start_says_why() {
    let rti = Rti::small();
    assert_fails(rti.command().args(&SOCKETS[..2]), 2, "--send");
    assert_fails(rti.command().args(&SOCKETS[..3]).arg("127.0.0.1:0"), 2, "other than 0");
    assert_fails(rti.command().args(SOCKETS).args(["--timeout", "nan"]), 2, "seconds");
    assert_fails(rti.command().args(SOCKETS).args(["--fom", "none.xml"]), 1, "none.xml");
    assert_fails(rti.command().args(SOCKETS), 1, "is not running; give --fom");

    let mut creator = Federate::connect(rti.address).unwrap();
    let content = b"(FED (objects (class ObjectRoot (class Ferry))))".into();
    let module = FomModule { name: "harbour.fed".into(), content, form: ModuleForm::Text };
    creator.create_federation_execution(&FederationSpec::new(FEDERATION).module(module)).unwrap();
    assert_fails(rti.command().args(SOCKETS), 1, "none of the RPR FOM's classes");

    let site = rti.site(&[]);
    let taken = site.gateway.address.to_string();
    assert_fails(rti.command().args(["--listen", &taken]).args(&SOCKETS[2..]), 1, "cannot listen");
}

#[test]
fn another_version_of_the_rpr_fom_is_refused() {
    for (classes, words) in [
        ("(attribute WorldLocation reliable receive) (class PhysicalEntity)", "RPR FOM 1,"),
        (
            "(class PhysicalEntity (attribute VariableParametersArray reliable receive))",
            "RPR FOM 3,",
        ),
    ] {
        let rti = Rti::small();
        let content = format!("(FED (objects (class ObjectRoot (class BaseEntity {classes}))))");
        let module =
            FomModule { name: "rpr.fed".into(), content: content.into(), form: ModuleForm::Text };
        let spec = FederationSpec::new(FEDERATION).module(module);
        Federate::connect(rti.address).unwrap().create_federation_execution(&spec).unwrap();
        assert_fails(rti.command().args(SOCKETS), 1, words);
    }
}

#[test]
#[ignore = "needs the RPR FOM in PARTITA_MODELS"]
fn each_module_of_version_3_that_would_be_misread_is_refused() {
    for module in ["Physical", "SE", "Communication"] {
        let rti = Rti::rpr();
        let folder = rti.fom.with_file_name("rpr3-modules");
        let modules = ["Foundation", "Enumerations", "Base", module];
        let modules = modules.map(|name| folder.join(format!("RPR-{name}_v3.0.xml")));
        assert_fails(rti.command().args(SOCKETS).arg("--fom").args(modules), 1, "RPR FOM 3,");
    }
}

#[test]
fn it_names_what_the_federation_lacks_and_fails_when_the_rti_ends() {
    let rti = Rti::small();
    let mut command = rti.command();
    command.args(SOCKETS).arg("--fom").arg(&rti.fom).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut gateway = command.spawn().unwrap();
    let mut log = BufReader::new(gateway.stderr.take().unwrap()).lines().map(Result::unwrap);
    let warning = log.find(|line| line.contains("lacks")).unwrap();
    drop(rti);
    for name in ["Lifeform.Human,", "ForceIdentifier,", "Collision,", "WeaponFire.FuseType,"] {
        assert!(warning.contains(name), "{warning}");
    }
    assert!(!warning.contains("Aircraft"), "{warning}");
    assert!(log.last().unwrap().contains("no longer joined"));
    assert_eq!(gateway.wait().unwrap().code(), Some(1));
}

#[test]
fn pdus_wait_for_a_save_and_a_restore_does_not_bring_back_the_dead() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&[]), Member::join(&rti));
    let until = |member: &mut Member, is_it: fn(&Callback) -> bool| {
        member.wait_for(|callback| is_it(&callback).then_some(()));
    };
    site.send(&jet(1).pdu());
    member.discovers("DIS.1.2.1", "Aircraft");
    member.federate.request_federation_save("noon").unwrap();
    until(&mut member, |it| matches!(it, Callback::InitiateFederateSave { .. }));
    member.federate.federate_save_begun().unwrap();
    member.federate.query_federation_save_status().unwrap();
    // The gateway has done its part once nobody is left who has only been instructed.
    while member.wait_for(|callback| match callback {
        Callback::FederationSaveStatusResponse { response } => {
            Some(response.iter().any(|it| it.1 == SaveStatus::InstructedToSave))
        }
        _ => None,
    }) {
        member.federate.query_federation_save_status().unwrap();
    }
    site.send(&jet(2).pdu());
    member.federate.federate_save_complete().unwrap();
    until(&mut member, |it| matches!(it, Callback::FederationSaved {}));
    member.discovers("DIS.1.2.2", "Aircraft");

    member.federate.request_federation_restore("noon").unwrap();
    until(&mut member, |it| matches!(it, Callback::InitiateFederateRestore { .. }));
    member.federate.federate_restore_complete().unwrap();
    until(&mut member, |it| matches!(it, Callback::FederationRestored {}));
    assert_eq!(member.hear(), Heard::Removal("DIS.1.2.1".into()));
    site.send(&jet(2).pdu());
    member.discovers("DIS.1.2.2", "Aircraft");
}

#[test]
fn it_works_over_the_federate_protocol() {
    let rti = Rti::small();
    let site = rti.site(&["--rti", &format!("fedpro://{}", rti.address)]);
    let mut member = Member::join(&rti);
    site.send(&jet(3).pdu());
    member.discovers("DIS.1.2.3", "Aircraft");
    member.create_entity(1);
    assert_eq!(site.hear(), create_entity(1));
}
