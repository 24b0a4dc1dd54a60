//! `rti-server`, run as a process.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

const FREE_PORTS: &str = "--listen 127.0.0.1:0 --admin 127.0.0.1:0";

/// A working folder with a configuration in `etc/rti.toml`.
struct Site(TempDir);

impl Site {
    fn new(config: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("etc")).unwrap();
        fs::write(folder.path().join("etc/rti.toml"), config).unwrap();
        Self(folder)
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rti-server"));
        command.args(args.split_whitespace()).current_dir(&self.0);
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("PARTITA_")) {
            command.env_remove(name);
        }
        command
    }

    /// The exit status and the message of a daemon that does not start.
    fn refusal(&self, args: &str) -> (i32, String) {
        let mut daemon = Process::spawn(&mut self.command(args));
        assert_eq!(daemon.lines().next(), None, "it started");
        (daemon.0.wait().unwrap().code().unwrap(), daemon.log())
    }
}

struct Process(Child);

impl Process {
    fn spawn(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn lines(&mut self) -> impl Iterator<Item = String> {
        BufReader::new(self.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap)
    }

    fn addresses(&mut self) -> [SocketAddr; 2] {
        let mut lines = self.lines();
        ["listen ", "admin "]
            .map(|key| lines.next().unwrap().strip_prefix(key).unwrap().parse().unwrap())
    }

    fn log(&mut self) -> String {
        std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap()
    }

    fn first_log_line(&mut self) -> String {
        BufReader::new(self.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// The status and the body of an answer.
fn get(admin: SocketAddr, target: &str, headers: &str) -> (u16, String) {
    let mut socket = TcpStream::connect(admin).unwrap();
    let request = format!("GET {target} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n");
    socket.write_all(request.as_bytes()).unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).unwrap();
    (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
}

#[cfg(unix)]
#[test]
fn a_signal_ends_it_cleanly_with_connections_open() {
    use rustix::process::{Pid, Signal, kill_process};
    let site = Site::new("");
    for signal in [Signal::INT, Signal::TERM] {
        let mut daemon = Process::spawn(&mut site.command(&format!("{FREE_PORTS} --data-dir d")));
        let _idle = daemon.addresses().map(|address| TcpStream::connect(address).unwrap());
        kill_process(Pid::from_child(&daemon.0), signal).unwrap();
        assert!(daemon.0.wait().unwrap().success());
        let log = daemon.log();
        assert!(log.contains("stopping") && !log.contains('\x1b'), "{log}");
        assert!(!site.0.path().join("d").exists(), "there was nothing to store");
    }
}

#[test]
fn a_flag_wins_over_the_environment_and_that_over_the_file() {
    let site = Site::new(
        "\u{feff}listen = 'localhost:0'\r\nadmin = '127.0.0.1:0'\r\ndata-dir = 'filed'\r\n",
    );
    let data_dir = |flags: &str, environment: Option<&str>| {
        let mut command = site.command(&format!("--config etc/rti.toml {flags}"));
        let mut daemon = Process::spawn(command.envs(environment.map(|d| ("PARTITA_DATA_DIR", d))));
        daemon.first_log_line().replace("\\\\", "/")
    };
    assert!(data_dir("", None).contains("/etc/filed"));
    assert!(data_dir("", Some("inherited")).contains("/inherited"));
    assert!(data_dir("--data-dir flagged", Some("inherited")).contains("/flagged"));
}

#[test]
fn a_bad_configuration_is_refused_with_file_and_line() {
    for (config, cause) in [
        ("# ports\nlisen = '127.0.0.1:0'", "rti.toml:2: unknown field `lisen`"),
        ("\n\nlisten = '15164'", "rti.toml:3: expected HOST:PORT"),
        ("log = 'loud'", "rti.toml:1: unknown variant `loud`"),
        ("\nlog = ", "rti.toml:2: "),
        ("\"\\u001b[2J\" = 1", "rti.toml:1: unknown field `\u{fffd}[2J`"),
        (&"#".repeat(2 << 20), "over 1 MiB"),
    ] {
        let (status, message) =
            Site::new(config).refusal(&format!("{FREE_PORTS} --config etc/rti.toml"));
        assert!(status == 1 && message.contains(cause), "{status}: {message}");
    }
}

#[test]
fn what_keeps_it_from_starting_is_named() {
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = holder.local_addr().unwrap();
    for (args, expected, cause) in [
        (format!("--listen {taken} --admin 127.0.0.1:0"), 1, format!("(--listen) at {taken}")),
        (format!("--admin {taken} --listen 127.0.0.1:0"), 1, format!("listen at {taken}")),
        ("--listen 127.0.0.1:0 --admin 0.0.0.0:0".into(), 1, "only on loopback".into()),
        (format!("{FREE_PORTS} --config absent.toml"), 1, "absent.toml".into()),
        (format!("{FREE_PORTS} --data-dir etc/rti.toml"), 1, "is a file".into()),
        (format!("{FREE_PORTS} --fom-dir absent"), 1, "is not a folder".into()),
        (format!("{FREE_PORTS} --require-tls"), 1, "need --tls-cert".into()),
        (format!("{FREE_PORTS} --tls-cert absent.pem"), 1, "absent.pem".into()),
        (format!("{FREE_PORTS} --tls-cert etc/rti.toml"), 1, "private key in PEM".into()),
        ("--listen 15164".into(), 2, "HOST:PORT".into()),
        (format!("{FREE_PORTS} --port 1"), 2, "--port".into()),
    ] {
        let (status, message) = Site::new("").refusal(&args);
        assert!(status == expected && message.contains(&cause), "{args}: {status}: {message}");
    }
}

#[test]
fn the_admin_api_answers_local_tools_and_no_foreign_page() {
    let site = Site::new("");
    let mut daemon = Process::spawn(&mut site.command(FREE_PORTS));
    let [_, admin] = daemon.addresses();
    for (headers, status) in [
        ("Host: localhost", 200),
        ("Host: [::1]:8000", 200),
        ("Host: 127.0.0.1:80\r\nOrigin: http://127.0.0.1:80", 200),
        ("Host: 127.0.0.1:80\r\nOrigin: http://127.0.0.1:81", 403),
        ("Host: localhost\r\nOrigin: http://page.example", 403),
        ("Host: localhost\r\nOrigin: null", 403),
        ("Host: localhost\r\nSec-Fetch-Site: cross-site", 403),
        ("Host: localhost\r\nSec-Fetch-Site: same-origin", 200),
        ("Host: 192.0.2.1", 403),
        ("Host: page.example", 403),
        ("Host: localhost.page.example", 403),
        ("Accept: */*", 403),
    ] {
        assert_eq!(get(admin, "/api/federations", headers).0, status, "{headers}");
    }
    for (target, status, body) in [
        ("/api/federations", 200, "[]"),
        ("/api/federates?federation=a%2Fb", 404, r#"{"error":"no federation called \"a/b\""#),
        ("/api/federates", 400, "missing field `federation`"),
        ("/", 200, "<title>Partita</title>"),
        ("/api", 404, "/api/federations"),
    ] {
        let answer = get(admin, target, "Host: localhost");
        assert!(answer.0 == status && answer.1.contains(body), "{target}: {answer:?}");
    }
}

#[test]
fn with_a_token_the_admin_api_answers_only_those_who_bear_it() {
    let site = Site::new("admin-token-file = 'token'\nadmin-host = ['rti.example']");
    let arguments = format!("{FREE_PORTS} --config etc/rti.toml");
    let write_token = |text| fs::write(site.0.path().join("etc/token"), text).unwrap();
    write_token("short");
    assert!(site.refusal(&arguments).1.contains("at least 16"));

    write_token("\u{feff}0123456789abcdef\r\n");
    let mut daemon = Process::spawn(&mut site.command(&arguments));
    let [_, admin] = daemon.addresses();
    for (host, token, status) in [
        ("localhost", "0123456789abcdef", 200),
        ("192.0.2.1:80", "0123456789abcdef", 200),
        ("RTI.example", "0123456789abcdef", 200),
        ("page.example", "0123456789abcdef", 403),
        ("localhost", "0123456789abcde", 401),
        ("localhost", "", 401),
    ] {
        let headers = format!("Host: {host}\r\nAuthorization: Bearer {token}");
        assert_eq!(get(admin, "/api/federations", &headers).0, status, "{headers}");
    }
    assert_eq!(get(admin, "/metrics", "Host: localhost").0, 401);
}
