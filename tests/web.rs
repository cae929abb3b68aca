//! The workbench's server, over real sockets. `tests/browser` tests its page.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::common;

const MINE: &str = "game \"Mine\"\nextends \"kalah\"\n";

/// Serves the folder `served`, beside which lies a ruleset that must stay out of reach.
struct Server {
    child: Child,
    host: String,
    outer: tempfile::TempDir,
}

impl Server {
    fn start(files: &[(&str, &str)]) -> Self {
        let outer = common::folder(&[("secret.sow", "game \"Secret\"\nextends \"kalah\"\n")]);
        let served = outer.path().join("served");
        fs::create_dir_all(served.join("deeper")).unwrap();
        files.iter().for_each(|(name, text)| fs::write(served.join(name), text).unwrap());
        let mut command = common::command();
        command.arg("serve").arg(served).args(["--port", "0", "--no-open"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, host: url.trim_start_matches("http://").trim_end_matches('/').into(), outer }
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.outer.path().join("served").join(name)
    }

    /// The status, and the whole response.
    fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n", body.len());
        // The server may rightly hang up before it has read everything.
        let _ = stream.write_all((head + body).as_bytes());
        let mut response = Vec::new();
        let _ = stream.read_to_end(&mut response);
        let response = String::from_utf8(response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn headers(&self) -> String {
        format!("Host: {0}\r\nOrigin: http://{0}\r\nContent-Type: application/json\r\n", self.host)
    }

    fn ask(&self, name: &str, request: Value) -> Result<Value, String> {
        let (status, response) = self.send(&format!("POST /api/{name}"), &self.headers(), &request.to_string());
        assert_eq!(status, 200, "{response}");
        let reply: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        reply["error"].as_str().map_or(Ok(reply["value"].clone()), |error| Err(error.into()))
    }

    fn assert_answering(&self) {
        let played = self.ask("play", json!({ "subject": { "game": "kalah" }, "moves": ["A3"], "across": 20 }));
        assert_eq!(played.unwrap()["view"]["seeds"], json!([4, 4, 0, 5, 5, 5, 4, 4, 4, 4, 4, 4, 1, 0]));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start(&[]);
    assert!(server.host.starts_with("127.0.0.1:"));
    let (status, page) =
        server.send("GET /", &format!("Host: {}\r\n", server.host.replace("127.0.0.1", "localhost")), "");
    assert!(status == 200 && page.contains("<title>Sower") && page.contains("script-src 'self';"), "{page}");

    let save = json!({ "game": "planted.sow", "text": MINE }).to_string();
    let own = server.headers();
    let origin = format!("Origin: http://{}", server.host);
    for (headers, expected) in [
        (own.replace("127.0.0.1", "elsewhere.invalid"), 403),
        (own.replace("127.0.0.1", "127.0.0.1.elsewhere.invalid"), 403),
        (own.replace(&origin, "Origin: http://elsewhere.invalid"), 403),
        (own.replace(&origin, "Origin: http://127.0.0.1:1"), 403),
        (own.replace(&origin, "Origin: null"), 403),
        (own.replace("application/json", "text/plain"), 415),
    ] {
        assert_eq!(server.send("POST /api/save", &headers, &save).0, expected, "{headers}");
    }
    assert_eq!(server.send("GET /", "Host: elsewhere.invalid\r\n", "").0, 403);
    assert_eq!(server.send("GET /api/save", &own, &save).0, 405);
    assert!(!server.path("planted.sow").exists());
    server.assert_answering();
}

#[test]
fn nothing_outside_the_folder_is_touched() {
    let server = Server::start(&[
        ("mine.sow", MINE),
        ("notes.txt", "Secret"),
        ("deeper/child.sow", "extends \"../mine.sow\"\n"),
    ]);
    let secret = server.outer.path().join("secret.sow");
    let mut paths =
        vec!["../secret.sow", "..\\secret.sow", "deeper/../../secret.sow", "./notes.txt", secret.to_str().unwrap()];
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink(&secret, server.path("link.sow")).unwrap();
        symlink(server.outer.path(), server.path("door")).unwrap();
        symlink(server.path("notes.txt"), server.path("notes.sow")).unwrap();
        symlink(server.outer.path().join("new.sow"), server.path("dangling.sow")).unwrap();
        paths.extend(["link.sow", "door/secret.sow", "door/new.sow", "notes.sow", "dangling.sow", "link"]);
    }
    for path in paths {
        assert!(server.ask("read", json!({ "game": path })).is_err(), "{path}");
        assert!(server.ask("save", json!({ "game": path, "text": MINE })).is_err(), "{path}");
        let heir =
            server.ask("inspect", json!({ "game": "mine.sow", "text": format!("extends {}\n", json!(path)) })).unwrap();
        assert_eq!(heir["diagnostics"][0]["code"], "missing-parent", "{path}");
        assert!(!heir.to_string().contains("Secret"), "{path}");
    }
    assert_eq!(server.send("GET /../secret.sow", &server.headers(), "").0, 404);
    assert!(fs::read_to_string(&secret).unwrap().contains("Secret") && !server.outer.path().join("new.sow").exists());
    let cards = server.ask("catalogue", json!({})).unwrap();
    let own: Vec<_> = cards.as_array().unwrap().iter().filter(|card| card["own"] == true).collect();
    assert_eq!(own.iter().map(|card| &card["game"]).collect::<Vec<_>>(), ["deeper/child.sow", "mine.sow"]);
    assert_eq!(own[0]["shape"], "2 × 6");
}

#[test]
fn a_save_never_replaces_a_newer_file() {
    let server = Server::start(&[("mine.sow", &MINE.replace('\n', "\r\n"))]);
    let first = server.ask("read", json!({ "game": "mine.sow" })).unwrap();
    assert_eq!(first["text"], MINE);
    let save = |text: &str, version: &Value| {
        server.ask("save", json!({ "game": "mine.sow", "text": text, "version": version }))
    };
    save("extends \"oware\"\n", &first["version"]).unwrap();
    assert!(save(MINE, &first["version"]).unwrap_err().contains("changed elsewhere"));
    assert!(save(MINE, &Value::Null).unwrap_err().contains("exists already"));
    assert_eq!(fs::read_to_string(server.path("mine.sow")).unwrap(), "extends \"oware\"\r\n");
}

#[test]
fn too_much_is_refused() {
    let server = Server::start(&[]);
    assert_eq!(server.send("POST /api/inspect", &server.headers(), &" ".repeat((4 << 20) + 1)).0, 413);
    assert!(server.ask("play", json!([1])).unwrap_err().contains("malformed"));
    let long = json!({ "subject": { "game": "kalah" }, "moves": vec!["A1"; 10_001], "across": 20 });
    assert!(server.ask("play", long).unwrap_err().contains("up to 10000 moves"));
    server.assert_answering();
}

#[test]
fn an_endless_move_ends_the_request() {
    // Every lap goes on from where the last ended, and nothing ever leaves the board.
    let rules = "board 2 x 2\nstart 1 each\nsow { direction anticlockwise }\ncounter turns lasts move\n\
        rule onwards { on last seed; then set turns to (turns + 1) mod 5000; then sow here }\n";
    let server = Server::start(&[("endless.sow", rules)]);
    let line = json!({ "subject": { "game": "endless.sow" }, "moves": ["A1"], "across": 20, "laps": true });
    let played = server.ask("play", line.clone()).unwrap();
    assert_eq!((&played["view"]["over"], &played["trace"]["cut"]), (&json!(true), &json!(true)));
    assert!(played.to_string().len() < 500_000);
    assert!(server.ask("figure", line).unwrap().as_str().unwrap().contains("The move never ends"));
    server.assert_answering();
}

#[test]
fn a_study_can_be_stopped() {
    let server = Server::start(&[]);
    let job = server
        .ask("simulate", json!({ "subject": { "game": "oware" }, "games": 1_000_000, "player": "easy" }))
        .unwrap();
    server.assert_answering();
    let mut reports = std::iter::repeat_with(|| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        server.ask("job", json!({ "job": job, "cancel": true })).unwrap()
    });
    let report = reports.find(|report| report["finished"] == true).unwrap();
    assert!(report["cancelled"] == true && report["result"]["games"].as_u64().unwrap() < 1_000_000);
}
