//! What each release has stored opens whole. `tests/fixtures/write.py` writes a release's folder.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::flaky::{answer_until, sum};
use crate::server::Server;

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn releases() -> Vec<PathBuf> {
    let mut folders = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    folders.retain(|folder| folder.join("swfa.db").exists());
    assert!(!folders.is_empty());
    folders
}

fn read(file: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

/// A later release may add fields.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn a_released_database_gives_the_same_replies_and_its_session_goes_on() {
    for folder in releases() {
        let server = Server::on_copy(&folder.join("swfa.db"));
        for (path, then) in read(&folder.join("replies.json")).as_object().unwrap() {
            let now = server.get(&format!("/v1/{path}")).ok();
            assert!(holds(&now, then), "{path}: {now}");
        }
        let id = server.get("/v1/sessions?name=running").ok()["sessions"][0]["id"].take();
        let done = answer_until(
            &server,
            &format!("/v1/sessions/{}", id.as_str().unwrap()),
            |word| Some(sum(word)),
            |_| false,
        );
        assert_eq!((&done["type"], &server.model_of(&done)["states"]), (&json!("done"), &json!(2)));
    }
}

#[test]
fn a_released_model_file_is_read_whole() {
    let server = Server::start(&[]);
    let mut files = Vec::from_iter(releases().iter().flat_map(|folder| entries(folder)));
    files.retain(|file| file.to_string_lossy().ends_with(".model.json"));
    assert!(files.len() >= 8);
    for file in files {
        let then = read(&file);
        assert!(
            holds(&server.get(&server.store(&then)).ok()["model"], &then),
            "{}",
            file.display()
        );
    }
}
