use std::net::TcpStream;

use tungstenite::client::IntoClientRequest;

use crate::server::{Server, send, swfa};
use crate::tutor;

/// The status of a WebSocket handshake that carries this header.
fn handshake(server: &Server, session: &str, name: &'static str, value: &str) -> u16 {
    let mut request = format!("ws://{}{session}/ws", server.address).into_client_request().unwrap();
    request.headers_mut().insert(name, value.parse().unwrap());
    match tungstenite::client(request, TcpStream::connect(&server.address).unwrap()) {
        Ok((_, response)) => response.status().as_u16(),
        Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(response))) => {
            response.status().as_u16()
        }
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let server = Server::start(&[]);
    let session = server.open(&tutor(1).spec("full"));
    let get = |name, value: &str| send(server.request("GET", &session).header(name, value));
    for host in ["rebound.example", "localhost.example:8080", "127.0.0.1.example"] {
        get("host", host).refused(403, "foreign_host", &[host]);
        assert_eq!(handshake(&server, &session, "host", host), 403);
    }
    for origin in ["https://page.example", "null", "http://127.0.0.1:1"] {
        get("origin", origin).refused(403, "foreign_origin", &[origin]);
        assert_eq!(handshake(&server, &session, "origin", origin), 403);
    }
    for host in ["localhost:8080", "LOCALHOST", "[::1]:9"] {
        get("host", host).ok();
    }
    get("origin", &server.url("")).ok();
    assert_eq!(handshake(&server, &session, "origin", &server.url("")), 101);
}

#[test]
fn a_token_guards_all_but_health_and_documentation() {
    let server = Server::start(&["--token", "s3cret"]);
    let create = || server.request("POST", "/v1/sessions").body(tutor(1).spec("full").to_string());
    send(create()).refused(401, "unauthorized", &["Bearer"]);
    send(create().bearer_auth("s3cre")).refused(401, "unauthorized", &[]);
    let created = send(create().bearer_auth("s3cret").header("host", "swfa.example")).ok();
    let session = format!("/v1/sessions/{}", created["id"].as_str().unwrap());
    assert_eq!(handshake(&server, &session, "authorization", "Bearer wrong"), 401);
    assert_eq!(handshake(&server, &session, "authorization", "bearer s3cret"), 101);
    assert_eq!(
        ["/healthz", "/openapi.yaml", "/docs/"].map(|path| server.get(path).status),
        [200; 3]
    );
}

#[test]
fn an_open_address_without_a_token_is_refused_before_anything_starts() {
    let folder = tempfile::tempdir().unwrap();
    for flags in [&[][..], &["--token", ""]] {
        let output = swfa()
            .current_dir(&folder)
            .args(["--listen", "0.0.0.0:0"])
            .args(flags)
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("token"));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn only_listed_origins_get_cors_headers() {
    let preflight = |server: &Server, origin: &str| {
        let request = server
            .request("OPTIONS", "/v1/sessions")
            .header("origin", origin)
            .header("access-control-request-method", "POST");
        request.send().unwrap().headers().get("access-control-allow-origin").cloned()
    };
    assert_eq!(preflight(&Server::start(&[]), "https://app.example"), None);
    let server =
        Server::start(&["--token", "s3cret", "--allow-origin", "HTTPS://App.example:443/"]);
    assert_eq!(preflight(&server, "https://app.example").unwrap(), "https://app.example");
    assert_eq!(preflight(&server, "https://app.example.evil"), None);
    let list = |origin| server.request("GET", "/v1/models").header("origin", origin);
    let refusal = list("https://app.example").send().unwrap();
    assert!(
        refusal.status() == 401 && refusal.headers().contains_key("access-control-allow-origin")
    );
    send(list("https://app.example").bearer_auth("s3cret")).ok();
    send(list("http://app.example").bearer_auth("s3cret")).refused(
        403,
        "foreign_origin",
        &["--allow-origin"],
    );
    for origin in ["*", "null", "app.example", "https://*.example", "https://app.example/page"] {
        assert_eq!(
            swfa().args(["serve", "--allow-origin", origin]).output().unwrap().status.code(),
            Some(2)
        );
    }
}

#[test]
fn a_subprotocol_can_carry_the_token() {
    let server = Server::start(&["--token", "a/b"]);
    let created = send(
        server
            .request("POST", "/v1/sessions")
            .bearer_auth("a/b")
            .body(tutor(1).spec("full").to_string()),
    )
    .ok();
    let session = format!("/v1/sessions/{}", created["id"].as_str().unwrap());
    let status = |offer| handshake(&server, &session, "sec-websocket-protocol", offer);
    assert_eq!(
        ["swfa, swfa.token.612F62", "swfa, swfa.token.612f63", "swfa"].map(status),
        [101, 401, 401]
    );
    assert_eq!(
        ["/", "/web/main.js", "/web/../v1/models", "/web/none.js"]
            .map(|path| server.get(path).status),
        [200, 200, 401, 404]
    );
}
