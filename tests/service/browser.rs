//! Needs Chromium on the PATH, or named in `CHROMIUM`.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use crate::server::Server;
use crate::tutor;

fn chromium(profile: &tempfile::TempDir) -> Command {
    let mut command = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    command.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--no-proxy-server",
    ]);
    command.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    // No name resolves, so a page that needs the internet fails here.
    command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    command.arg(format!("--user-data-dir={}", profile.path().display()));
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        command.arg("--no-sandbox");
    }
    command
}

#[test]
#[ignore = "needs Chromium"]
fn the_api_page_renders_offline() {
    let (server, profile) = (Server::start(&[]), tempfile::tempdir().unwrap());
    let output = chromium(&profile)
        .args(["--virtual-time-budget=20000", "--dump-dom", &server.url("/docs/")])
        .output()
        .unwrap();
    let page = String::from_utf8_lossy(&output.stdout);
    for text in ["Hand in work and take the next", "Exchange over a WebSocket", "SocketReply"] {
        assert!(page.contains(text), "{text:?} is not on the page: {page}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_foreign_page_cannot_drive_the_service() {
    let (server, profile) = (Server::start(&[]), tempfile::tempdir().unwrap());
    let session = server.open(&tutor(1).spec("full"));
    let script = format!(
        "await fetch('http://{0}{session}/cancel', {{method: 'POST', mode: 'no-cors'}});
        const socket = new WebSocket('ws://{0}{session}/ws');
        socket.onopen = () => fetch('/opened');
        socket.onerror = () => fetch('/refused');",
        server.address
    );
    let foreign = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", foreign.local_addr().unwrap());
    let (report, reports) = mpsc::channel();
    std::thread::spawn(move || {
        for mut connection in foreign.incoming().map_while(Result::ok) {
            let mut request = [0; 4096];
            let _ = connection.set_read_timeout(Some(Duration::from_secs(1)));
            let _ = connection.read(&mut request);
            let _ = write!(
                connection,
                "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<script type=module>{script}</script>"
            );
            if let Some(result) = ["/opened", "/refused"]
                .into_iter()
                .find(|path| request[4..].starts_with(path.as_bytes()))
            {
                return report.send(result).unwrap();
            }
        }
    });
    let mut browser =
        chromium(&profile).arg(url).stderr(std::process::Stdio::null()).spawn().unwrap();
    let result = reports.recv_timeout(Duration::from_secs(60));
    browser.kill().and_then(|()| browser.wait()).unwrap();
    assert_eq!(result, Ok("/refused"));
    assert_eq!(server.get(&session).ok()["status"], "running");
}
