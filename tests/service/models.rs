use serde_json::json;

use crate::server::Server;
use crate::{accumulator, with};

#[test]
fn a_model_is_stored_read_evaluated_and_deleted() {
    let mut server = Server::start(&[]);
    let model = accumulator(
        json!({"type": "piecewise", "borders": [0], "pieces": [["-1/2"], ["0", "0", "1"]]}),
    );
    let path = server.store(&model);
    server.crash();
    let stored = server.get(&path).ok();
    assert_eq!(stored["model"], model);
    assert_eq!(
        (&stored["evidence"]["verification"], &stored["states"]),
        (&json!("unverified"), &json!(2))
    );
    let (evaluate, words) = (format!("{path}/evaluate"), json!({"words": [[], [3, -7], [0]]}));
    assert_eq!(server.post(&evaluate, &words).ok(), json!({"values": ["0", "17/2", "0"]}));
    server.post(&evaluate, json!({"words": [[], [1, 40000]]})).refused(
        422,
        "invalid_input",
        &["words[1][1]", "40000"],
    );
    assert_eq!(server.delete(&path).status, 204);
    server.post(&evaluate, &words).refused(404, "not_found", &["model"]);
}

#[test]
fn text_and_finite_alphabets_have_their_own_words() {
    let server = Server::start(&[]);
    let value = |model, word| {
        server.post(&format!("{}/evaluate", server.store(&model)), json!({"words": [word]})).ok()["values"][0].clone()
    };
    let code_points = accumulator(json!({"type": "polynomial", "coefficients": [0, 1]}));
    assert_eq!(
        value(with(&code_points, json!({"alphabet": {"type": "text"}})), json!("a😀")),
        json!((97 + 0x1F600).to_string())
    );
    let doubling = json!({
        "alphabet": {"type": "finite", "symbols": ["up", "down"]},
        "weights": {"type": "modular", "modulus": 5},
        "initial": ["1"],
        "final": ["-1"],
        "transitions": [{"from": 0, "to": 0, "guard": {"type": "table", "values": {"up": "2"}}}],
    });
    assert_eq!(value(with(&code_points, doubling.clone()), json!(["up", "up", "up"])), json!("2"));
    assert_eq!(value(with(&code_points, doubling), json!(["up", "down"])), json!("0"));
}

#[test]
fn the_committed_openapi_file_is_the_one_that_is_served() {
    let served = Server::start(&[]).get("/openapi.yaml").text;
    let is_current = served == include_str!("../../openapi.yaml");
    assert!(is_current, "the routes have changed; run: cargo run -- openapi > openapi.yaml");
    for reference in served.split("#/components/schemas/").skip(1) {
        let name = reference.split('\'').next().unwrap();
        assert!(served.contains(&format!("\n    {name}:\n")), "the schema {name} is missing");
    }
}
