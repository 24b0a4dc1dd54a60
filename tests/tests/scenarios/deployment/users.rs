//! A daemon with a file of users that `rtictl user` has made.

use std::fs;

use tempfile::TempDir;

use super::{daemon::*, *};

/// The entry, and what was shown beside it.
fn entry(args: &str, input: &str) -> Outcome<(String, String)> {
    let mut rtictl = Command::new(&PROGRAMS["rtictl"]);
    rtictl.arg("user").args(args.split(' ')).stdin(Stdio::piped());
    let mut child = rtictl.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    child.stdin.take().unwrap().write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    assert!(output.status.success(), "{output:?}");
    Ok((String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?))
}

#[test]
fn no_secret_is_stored_or_logged_and_a_changed_user_cannot_resume() -> Outcome {
    let (host, _) = entry("host --password --create * --join *", "open sesame\r\n")?;
    let (guest, shown) = entry("gu\"est --join Exercise", "")?;
    let token = shown.split_whitespace().last().unwrap();
    let site = TempDir::new()?;
    let (users, log) = (site.path().join("users.toml"), site.path().join("log"));
    fs::write(&users, format!("\u{feff}{host}{guest}").replace('\n', "\r\n"))?;
    let start = |site, listen: &str| {
        let log = fs::File::options().create(true).append(true).open(&log)?;
        Daemon::start_at(site, listen, |it| {
            it.args(["--users=users.toml", "--journal", "--log=debug"]).stderr(log)
        })
    };
    let daemon = start(site, &unused_loopback())?;
    let connect = |password| {
        blocking::Federate::connect(Address::from(&daemon.listen).with_password(password))
    };
    let (mut a, mut b) = (connect("open sesame")?, connect(token)?);
    connect("open says me").fails_with(Unauthorized);
    a.create_or_join(&FederationSpec::new("Exercise").module(sample_module()), "a", "actor")?;
    b.join_federation_execution("b", "actor", "Exercise")?;

    let journals = fs::read_dir(daemon.site.path().join("data/journal"))?;
    for path in journals.map(|it| it.unwrap().path()).chain([users.clone(), log.clone()]) {
        // A password is in UTF-16 on the wire.
        let text = String::from_utf8_lossy(&fs::read(&path)?).replace('\0', "");
        assert!(!text.contains("open s") && !text.contains(token), "{path:?}");
    }
    assert!(fs::read_to_string(&log)?.contains(r#"user="gu\"est""#));

    fs::write(&users, host + &entry("gu\"est --join Exercise", "")?.0)?;
    drop(daemon.process);
    let _daemon = start(daemon.site, &daemon.listen)?;
    a.flush()?;
    b.flush().fails_with(NotConnected);
    Ok(())
}

#[test]
fn a_file_of_users_that_is_wrong_is_refused_with_the_cause() -> Outcome {
    let site = TempDir::new()?;
    let (good, _) = entry("a", "")?;
    for (users, flag, cause) in [
        (
            "[[user]]\nname = 'a'\npassword = 'secret'",
            "",
            "user \"a\": its password must be an Argon2",
        ),
        ("[[user]]\nname = 'a'\ntoken = 'secret'", "", "user \"a\": its token must be a hash"),
        (
            "[[user]]\nname = 'a'\njoin = ['*']",
            "",
            "exactly one of password, token and certificate",
        ),
        ("[[user]]\nname = 'a'\npasword = 'secret'", "", "users.toml:3: unknown field `pasword`"),
        ("[[user]]\nname = 'a'\ncertificate = 'a.test'", "", "need --tls-client-ca"),
        (&good.repeat(2), "", "two of that name"),
        (&good, "--allow-anonymous", "choose one"),
    ] {
        fs::write(site.path().join("users.toml"), users)?;
        let mut daemon = Command::new(&PROGRAMS["rti-server"]);
        daemon.args(["--users=users.toml", "--listen=127.0.0.1:0", "--admin=127.0.0.1:0"]);
        let output = daemon.args(flag.split_whitespace()).current_dir(&site).output()?;
        let complaint = String::from_utf8(output.stderr)?;
        assert!(complaint.contains(cause) && !complaint.contains("secret"), "{complaint}");
    }
    Ok(())
}
