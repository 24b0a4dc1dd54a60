//! FOM modules that come zipped, or as a name.

use std::{fs, io::Write};

use fom::limits::MODULE_BYTES;
use tempfile::TempDir;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;

/// Written as a stream, as Java does it: the local headers have no sizes.
fn zipped(entries: &[(&str, &[u8])]) -> Outcome<FomModule> {
    let mut zip = ZipWriter::new_stream(Vec::new());
    for (name, content) in entries {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1)))?;
        zip.write_all(content)?;
    }
    Ok(FomModule { form: ModuleForm::Zip, ..FomModule::new("", zip.finish()?.into_inner()) })
}

/// Creates a federation of `module`, checks that it is the sample, and destroys it.
fn try_module(rti: &Rti, module: FomModule) -> Result<()> {
    let mut member = rti.federation_of([module]).member("member")?;
    member.get_object_class_handle(GLIDER)?;
    member.resign_federation_execution(NoAction)?;
    member.destroy_federation_execution(Federation::NAME)
}

#[apply(scenario)]
fn a_zip_must_hold_one_module_of_a_bounded_size(rti: &Rti) {
    let sample = sample_module().content;
    let good = zipped(&[("sample.xml", &sample)])?;
    try_module(rti, good.clone())?;
    let cut = FomModule { content: good.content[..100].to_vec(), ..good };
    for (module, cause) in [
        (cut, "a zipped module"),
        (zipped(&[("a.xml", &sample), ("b.xml", &sample)])?, "2 entries"),
        (zipped(&[("bad.xml", b"<")])?, "bad.xml"),
    ] {
        let given = try_module(rti, module).fails_with(ErrorReadingFOM);
        assert!(given.contains(cause), "{given}");
    }
}

#[test]
fn unpacking_stops_at_the_limits() -> Outcome {
    let rti = Rti::start(Link::FEDPRO, |_| {});
    let over = zipped(&[("huge.xml", &vec![b' '; MODULE_BYTES + 1])])?;
    let at_limit = zipped(&[("large.xml", &vec![b' '; MODULE_BYTES])])?;
    for modules in [vec![over], vec![at_limit; 100]] {
        let cause = rti.federation_of(modules).member("member").fails_with(ErrorReadingFOM);
        assert!(cause.contains("over the limit"), "{cause}");
    }
    Ok(())
}

#[test]
fn a_name_or_a_url_is_looked_up_in_the_fom_folder_and_nowhere_else() -> Outcome {
    let site = TempDir::new()?;
    let (folder, outside) = (site.path().join("foms"), site.path().join("outside.xml"));
    fs::create_dir_all(folder.join("below"))?;
    for path in [&folder.join("my sample.xml"), &folder.join("below/deep.xml"), &outside] {
        fs::write(path, sample_module().content)?;
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, folder.join("link.xml"))?;
    let web = std::net::TcpListener::bind("127.0.0.1:0")?;
    let [there, absent] = ["my%20sample.xml?v=1", "absent.xml"]
        .map(|file| format!("http://{}/{file}", web.local_addr().unwrap()));

    for link in [Link::TCP, Link::FEDPRO] {
        let rti = Rti::start(link, |config| config.fom_dir = Some(folder.clone()));
        for name in
            ["my sample.xml", r"C:\foms\my sample.xml", "file:/foms/my%20sample.xml", &there]
        {
            try_module(&rti, FomModule::named(name))?;
        }
        let outside = outside.display();
        let (path, url) = (outside.to_string(), format!("file://{outside}"));
        let others = ["../outside.xml", "file:/..%2Foutside.xml", "link.xml", "below/deep.xml"];
        for name in [&path, &url, &absent, "below", "..", "", "\0"].into_iter().chain(others) {
            let cause = try_module(&rti, FomModule::named(name)).fails_with(CouldNotOpenFOM);
            assert!(cause.contains("FOM folder has no file"), "{cause}");
        }
    }
    web.set_nonblocking(true)?;
    assert!(web.accept().is_err(), "the RTI has fetched a URL");
    Ok(())
}

#[apply(scenario)]
fn without_a_fom_folder_a_name_is_refused(rti: &Rti) {
    let cause = try_module(rti, FomModule::named("Cargo.toml")).fails_with(CouldNotOpenFOM);
    assert!(cause.contains("--fom-dir"), "{cause}");
}
