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
        assert!(server.ask("read", json!({ "game": path })).unwrap_or_default().is_null(), "{path}");
        assert!(server.ask("save", json!({ "game": path, "text": MINE })).is_err(), "{path}");
        let copy = json!({ "game": path, "title": "Copy", "from": { "game": "kalah" }, "is_copy": true });
        assert!(server.ask("begin", copy).is_err(), "{path}");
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
fn a_study_is_found_again_by_its_name_and_can_be_stopped() {
    let server = Server::start(&[]);
    let request = json!({ "subject": { "game": "oware" }, "games": 1_000_000, "players": ["easy", "random"] });
    let start = |id: &str| server.ask("job", json!({ "id": id, "start": { "name": "simulate", "request": request } }));
    for id in ["first", "first", "first", "second", "third"] {
        assert!(start(id).unwrap()["reply"].is_null() && start(id).unwrap().is_object(), "{id}");
    }
    assert!(start("fourth").unwrap().is_null(), "a fourth must wait");
    server.assert_answering();
    let mut reports = std::iter::repeat_with(|| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        server.ask("job", json!({ "id": "first", "cancel": true })).unwrap()
    });
    let report = reports.find(|report| !report["reply"].is_null()).unwrap();
    assert!(report["is_stopped"] == true && report["reply"]["value"]["games"].as_u64().unwrap() < 1_000_000);
    assert_eq!(start("first").unwrap()["reply"], report["reply"]);
    assert!(start("fourth").unwrap().is_object());
}

#[test]
fn an_audit_under_a_patch_is_refused() {
    let request = json!({ "subject": { "game": "njombwa", "patch": "capture { landing seed taken }" } });
    assert!(Server::start(&[]).ask("audit", request).unwrap_err().contains("as it is written"));
}

#[test]
fn a_copy_has_the_rules_of_each_variant_and_reading() {
    let server = Server::start(&[]);
    for (number, game) in
        ["azigo:item,crossing=with-chains", "kalah:holes=3,pie=second", "bao", "wari"].iter().enumerate()
    {
        let (name, choices) = game.split_once(':').unwrap_or((game, ""));
        for is_copy in [false, true] {
            let (file, from) = (format!("deeper/{number}-{is_copy}.sow"), json!({ "game": name, "choices": choices }));
            server.ask("begin", json!({ "game": file, "title": "Mine", "from": from, "is_copy": is_copy })).unwrap();
            let output = common::sower(&["diff", game, server.path(&file).to_str().unwrap()]);
            assert_eq!(output.status, 0, "{file}: {}{}", output.stdout, output.stderr);
        }
    }
}

#[test]
fn an_answer_is_written_where_it_takes_effect() {
    let rules = "board 2 x 3\nstart 2 each\nsow { direction anticlockwise }\nvariant v {\n  capture <3> {\n    on last seed\n  }\n}\n\
        rule run {\n  on last seed\n  if count is <4>\n  then take run backward\n}\n";
    let server = Server::start(&[("heir.sow", "extends \"wari\"\n"), ("mine.sow", rules)]);
    for (game, choices, block, line, written) in [
        ("mine.sow", "", Some("sow"), "laps relay", "sow { direction anticlockwise; laps relay"),
        ("mine.sow", "v", Some("capture"), "in own holes", "    in own holes"),
        ("mine.sow", "v", Some("move"), "lift all", "  move { lift all }"),
        ("mine.sow", "", Some("rule run"), "then take run backward in the row", "  then take run backward in the row"),
        ("heir.sow", "", Some("sow"), "origin skipped", "sow { origin skipped }"),
        ("adi", "", None, "feeding required", "feeding required"),
    ] {
        let subject = json!({ "game": game, "choices": choices });
        let request = json!({ "subject": subject, "line": line, "block": block, "replaces": line.starts_with("then") });
        let reply = server.ask("write-answer", request).unwrap();
        let found = reply["text"].as_str().unwrap().lines().nth(reply["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert_eq!(found.split_once("@editor").unwrap().0.trim_end(), written);
    }
}

#[test]
fn a_snapshot_is_written_only_beside_its_saved_ruleset() {
    let small = "extends \"kalah:holes=2,seeds=2\"\n";
    let files = [("mine.sow", small), ("other.sow", small), ("other.snap", "Notes"), ("linked.sow", small)];
    let server = Server::start(&files);
    let accept = |subject: Value, version: &Value| {
        server.ask("accept-snapshot", json!({ "subject": subject, "version": version }))
    };
    let version = |game: &str| {
        server.ask("read-snapshot", json!({ "subject": { "game": game } })).map(|it| it["version"].clone())
    };
    assert!(
        accept(json!({ "game": "mine.sow", "text": MINE }), &Value::Null).unwrap_err().contains("save your changes")
    );
    assert!(accept(json!({ "game": "kalah" }), &Value::Null).unwrap_err().contains("your own files"));
    assert!(accept(json!({ "game": "../secret.sow" }), &Value::Null).unwrap_err().contains("outside"));
    assert!(accept(json!({ "game": "other.sow" }), &version("other.sow").unwrap()).unwrap_err().contains("other.snap"));
    assert_eq!(fs::read_to_string(server.path("other.snap")).unwrap(), "Notes");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(server.outer.path().join("secret.sow"), server.path("linked.snap")).unwrap();
        assert!(version("linked.sow").unwrap_err().contains("not a plain file"));
        assert!(accept(json!({ "game": "linked.sow" }), &Value::Null).unwrap_err().contains("not a plain file"));
    }
    accept(json!({ "game": "mine.sow" }), &Value::Null).unwrap();
    assert!(accept(json!({ "game": "mine.sow" }), &Value::Null).unwrap_err().contains("has changed since"));
    assert!(common::sower(&["test", server.path("mine.sow").to_str().unwrap()]).stdout.contains("mine.snap matches"));
}

/// Runs `publish` in a folder that is also taken for the static folder.
fn publish(folder: &tempfile::TempDir, arguments: &[&str]) -> common::Output {
    let mut command = common::command();
    common::finish(command.current_dir(folder).env("SOWER_STATIC", folder.path()).arg("publish").args(arguments), "")
}

#[test]
fn publish_says_what_to_run_and_refuses_what_it_cannot_use() {
    let folder = common::folder(&[("mine.sow", MINE), ("broken.sow", "bord 2 x 6\n")]);
    for (arguments, status, words) in [
        (["azigo", "-o", "out.html"], 2, "build.sh"),
        (["azigo", "-o", "out.pdf"], 2, "this output is HTML"),
        (["mine.sow", "-o", "mine.sow"], 2, "which is an input"),
        (["a-i-u", "-o", "out.html"], 1, "cannot publish a-i-u"),
        (["broken.sow", "-o", "out.html"], 1, "bord"),
    ] {
        let output = publish(&folder, &arguments);
        assert!(output.status == status && output.stderr.contains(words), "{arguments:?}: {output:?}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
