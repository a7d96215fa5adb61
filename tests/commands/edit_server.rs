//! The server of `level-view --edit`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::support::*;

const ADD: &str = r#"{"order": {"edit": {"do": "add", "at": [490, 20, 0]}}}"#;

struct EditServer {
    process: Child,
    host: String,
    token: String,
}

impl EditServer {
    fn start(dir: &TestDir) -> Self {
        dir.write_map("m.bsp", &room(512));
        let mut command = Command::new(LEVEL_VIEW);
        command.arg(dir.path("m.bsp")).arg("--edit").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let parts = Vec::from_iter(address.split('/'));
        Self { process, host: parts[2].into(), token: parts[3].into() }
    }

    /// Returns the status and the body.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let length = body.len();
        let text = format!(
            "{request} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(text.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn as_the_page(&self, method: &str, revision: u64, body: &str) -> Value {
        let headers = format!("Host: {0}\r\nOrigin: http://{0}\r\n", self.host);
        serde_json::from_str(
            &self.send(&format!("{method} /{}/revisions/{revision}", self.token), &headers, body).1,
        )
        .unwrap()
    }

    fn contents(&self) -> Value {
        self.as_the_page("GET", u64::MAX, "")
    }

    /// Posts a request about the latest revision.
    fn post(&self, request: &str) -> Value {
        self.as_the_page("POST", self.contents()["editing"]["revision"].as_u64().unwrap(), request)
    }
}

impl Drop for EditServer {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn files(dir: &TestDir) -> Vec<String> {
    let entries = dir.path("").read_dir().unwrap();
    itertools::sorted(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())).collect()
}

#[test]
fn only_its_own_page_is_answered() {
    let dir = TestDir::new();
    let server = EditServer::start(&dir);
    let EditServer { host, token, .. } = &server;
    assert!(
        host.starts_with("127.0.0.1:")
            && token.len() == 32
            && *token != EditServer::start(&TestDir::new()).token
    );
    let (own, other) = (format!("Host: {host}\r\n"), host.replace("127.0.0.1", "other.test"));
    let (page, edit) = (format!("GET /{token}/"), format!("POST /{token}/revisions/0"));
    let from = |origin: &str| format!("{own}Origin: {origin}\r\n");
    for (request, headers, status) in [
        (page.clone(), own.clone(), 200),
        (page.clone(), own.replace("127.0.0.1", "localhost"), 200),
        ("GET /".into(), own.clone(), 403),
        (format!("GET /{}/", "0".repeat(32)), own.clone(), 403),
        (page.clone(), format!("Host: {other}\r\n"), 403),
        (page.clone(), from("http://other.test"), 403),
        (format!("{page}../m.bsp"), own.clone(), 404),
        (edit.clone(), own.clone(), 403),
        (edit.clone(), from("null"), 403),
        (edit.clone(), from("http://127.0.0.1:1"), 403),
        (edit.clone(), format!("Host: {other}\r\nOrigin: http://{other}\r\n"), 403),
        ("POST /revisions/0".into(), from(&format!("http://{host}")), 403),
    ] {
        let body = if request.starts_with("POST") { ADD } else { "" };
        assert_eq!(server.send(&request, &headers, body).0, status, "{request} {headers}");
    }
    assert_eq!(server.send(&edit, &from(&format!("http://{host}")), "{\"write\": \"x\"}").0, 400);
    assert_eq!(files(&dir), ["m.bsp"]);
}

#[test]
fn an_edit_goes_to_one_file_and_undo_takes_it_back() {
    let dir = TestDir::new();
    let server = EditServer::start(&dir);
    let waypoints = || server.contents()["scene"]["level"]["waypoints"].as_array().unwrap().len();
    let before = waypoints();
    assert_eq!(server.post(ADD)["done"][0], "edit 1: add 490 20 0");
    assert_eq!((waypoints(), files(&dir)), (before + 1, vec!["m.bsp".into(), "m.toml".into()]));
    let text = dir.text("m.toml");
    assert_eq!(server.post(&ADD.replace("490", "4900"))["refused"]["misfit"], "no-floor");
    server.post("\"undo\"");
    assert_eq!((waypoints(), files(&dir)), (before, vec!["m.bsp".into()]));
    assert!(server.post("\"undo\"")["failed"].is_string());
    server.post("\"redo\"");
    assert_eq!(dir.text("m.toml"), text);
}

#[test]
fn changes_on_disk_are_shown_and_never_overwritten() {
    let dir = TestDir::new();
    let server = EditServer::start(&dir);
    server.post(ADD);
    dir.write("m.bsp", "half a compile");
    assert!(server.contents()["editing"]["problem"].as_str().unwrap().contains("m.bsp"));
    assert!(server.post("\"undo\"")["failed"].is_string());
    dir.write_map("m.bsp", &room(400));
    let contents = server.contents();
    assert!(contents["editing"]["problem"].is_null() && contents["editing"]["canUndo"] == true);
    assert_eq!(contents["scene"]["edits"][0]["misfit"]["fault"], "no player can stand there");

    let typed = dir.text("m.toml") + "# typed meanwhile\n";
    dir.write("m.toml", &typed);
    let shown = contents["editing"]["revision"].as_u64().unwrap();
    assert!(server.as_the_page("POST", shown, r#"{"order": {"forget": 1}}"#)["failed"].is_string());
    assert!(server.post("\"undo\"")["failed"].is_string());
    assert_eq!(dir.text("m.toml"), typed);
}
