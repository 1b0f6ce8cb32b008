//! The least web server that a browser needs, for trying the site out.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Component, Path};

/// Answers requests with the files in `folder`, for ever.
pub fn serve(listener: &TcpListener, folder: &Path) {
    std::thread::scope(|threads| {
        for stream in listener.incoming().flatten() {
            // A browser that hangs up early is no fault.
            threads.spawn(move || drop(answer(&stream, folder)));
        }
    });
}

fn answer(mut stream: &TcpStream, folder: &Path) -> std::io::Result<()> {
    let lines = BufReader::new(stream.take(1 << 16)).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let asked = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
    let mut name = unescaped(asked.trim_start_matches('/'));
    if name.is_empty() || name.ends_with('/') {
        name += "index.html";
    }
    let inside = Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
    let (status, kind, body) = match inside.then(|| std::fs::read(folder.join(&name))) {
        Some(Ok(bytes)) => ("200 OK", kind_of(&name), bytes),
        _ => ("404 Not Found", "text/plain", b"There is no such page.".to_vec()),
    };
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\
         Connection: close\r\n\r\n"
    );
    stream.write_all(&[head.into_bytes(), body].concat())
}

/// `text` with each `%20` and the like as the character that it stands for.
pub fn unescaped(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([&[byte], &piece.as_bytes()[2..]].concat()),
            None => bytes.extend([b"%", piece.as_bytes()].concat()),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

fn kind_of(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    }
}
