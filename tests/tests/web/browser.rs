//! A headless browser, driven through WebDriver, and the site served to it from loopback.

use base64::Engine;
use constraint_labs_tests::root;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

#[path = "../../../labs/web/src/site/serve.rs"]
pub mod serve;

const QUIET: &str = "--headless --no-first-run --disable-quic --disable-background-networking \
                     --disable-component-update --disable-sync --disable-dev-shm-usage";
const WEBGPU: &str = "--enable-unsafe-webgpu --enable-features=Vulkan --use-angle=swiftshader \
                      --use-webgpu-adapter=swiftshader --use-vulkan=swiftshader";

const WEBGL2: &str =
    "--use-angle=swiftshader --enable-unsafe-swiftshader --disable-features=WebGPU";

/// Chromium with the graphics named, or Firefox as it comes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    WebGpu,
    WebGl2,
    NoGraphics,
    Firefox,
}

/// The folder that `cargo site` wrote.
pub fn site() -> PathBuf {
    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    let site = root().join(target).join("site");
    assert!(site.join("index.html").is_file(), "run `cargo site --quick` first");
    site
}

/// Serves `folder` until the tests end, and returns its address.
pub fn host(folder: &Path) -> String {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), folder.to_path_buf());
    let address = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || serve::serve(&listener, &folder));
    address
}

/// Asks until there is an answer. The limit only keeps a failure from hanging.
pub fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed().as_secs() < 90 {
        if let Some(answer) = ask() {
            return Some(answer);
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    None
}

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
    /// The site's address. It is not at the top of its server, as it is not on a course's.
    pub site: String,
    /// Where downloads go.
    pub folder: tempfile::TempDir,
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.request("DELETE", "", &json!({}));
        let _ = (self.driver.kill(), self.driver.wait());
    }
}

impl Browser {
    pub fn new(kind: Kind) -> Self {
        let program = if kind == Kind::Firefox { "geckodriver" } else { "chromedriver" };
        let driver = Command::new(program).arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = driver.unwrap_or_else(|_| panic!("{program} is not on PATH"));
        let mut said = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = said.find_map(|line| {
            let port = line.split_once("successfully on port ").or(line.split_once("127.0.0.1:"));
            port?.1.trim_end_matches('.').parse().ok()
        });
        std::thread::spawn(move || said.count());
        let mut browser = Self {
            driver,
            port: port.expect("the driver names its port"),
            session: String::new(),
            site: host(site().parent().unwrap()) + "site/",
            folder: tempfile::tempdir().unwrap(),
        };
        match kind {
            Kind::WebGpu => browser.start_chromium(WEBGPU),
            Kind::WebGl2 => browser.start_chromium(WEBGL2),
            Kind::NoGraphics => browser.start_chromium("--disable-gpu --disable-3d-apis"),
            Kind::Firefox => browser.start_firefox(),
        }
        browser
    }

    fn start(&mut self, options: Value) {
        let opened = self.post("", json!({ "capabilities": { "alwaysMatch": options } }));
        self.session = format!("/{}", opened["sessionId"].as_str().unwrap());
    }

    fn start_firefox(&mut self) {
        let prefs =
            json!({ "browser.download.folderList": 2, "browser.download.dir": self.folder.path() });
        self.start(json!({ "moz:firefoxOptions": { "args": ["-headless"], "prefs": prefs } }));
        self.post("/window/rect", json!({ "width": 1200, "height": 760 }));
        let bars = 760 - self.ask("innerHeight").as_u64().unwrap();
        self.post("/window/rect", json!({ "width": 1200, "height": 760 + bars }));
    }

    fn start_chromium(&mut self, graphics: &str) {
        let mut args: Vec<&str> =
            [QUIET, graphics].map(str::split_whitespace).into_iter().flatten().collect();
        // Chromium's sandbox refuses to start as root.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            args.push("--no-sandbox");
        }
        self.start(json!({
            "goog:chromeOptions": { "args": args },
            "goog:loggingPrefs": { "browser": "SEVERE" },
            "unhandledPromptBehavior": "ignore",
        }));
        let downloads = json!({ "behavior": "allow", "downloadPath": self.folder.path() });
        self.devtools("Browser.setDownloadBehavior", downloads);
        let clipboard = json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] });
        self.devtools("Browser.grantPermissions", clipboard);
        self.screen(1200, 760, false);
    }

    fn request(&self, method: &str, path: &str, body: &Value) -> std::io::Result<Value> {
        let (mut stream, body) = (TcpStream::connect(("127.0.0.1", self.port))?, body.to_string());
        let (session, length) = (&self.session, body.len());
        let head =
            format!("{method} /session{session}{path} HTTP/1.1\r\nHost: 127.0.0.1:{}", self.port);
        stream.write_all(format!("{head}\r\nContent-Length: {length}\r\n\r\n{body}").as_bytes())?;
        let mut reader = BufReader::new(stream);
        let head = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let length = |line: String| {
            line.to_lowercase().strip_prefix("content-length:")?.trim().parse::<u64>().ok()
        };
        let length = head.filter_map(length).sum();
        Ok(serde_json::from_reader::<_, Value>(reader.take(length))?["value"].take())
    }

    /// Gives a WebDriver command.
    pub fn post(&self, path: &str, body: Value) -> Value {
        let answer = self.request("POST", path, &body).unwrap();
        assert!(answer.get("error").is_none(), "{path} {body:.300}: {}", answer["message"]);
        answer
    }

    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    /// The value of a JavaScript expression.
    pub fn ask(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    pub fn screen(&self, width: u32, height: u32, phone: bool) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": phone });
        self.devtools("Emulation.setDeviceMetricsOverride", size);
        self.devtools("Emulation.setTouchEmulationEnabled", json!({ "enabled": phone }));
    }

    /// Goes to an address. Only the fragment changes if the rest is the same.
    pub fn go(&self, address: &str) {
        self.post("/url", json!({ "url": address }));
    }

    /// Loads a lab afresh, by its whole address or by its place in the site.
    pub fn open(&self, page: &str) {
        self.go("about:blank");
        self.go(&format!("{}{}", self.site, page.trim_start_matches(&self.site)));
        self.wait_for("title", "");
    }

    pub fn text(&self, id: &str) -> String {
        self.ask(&format!("document.getElementById('{id}').textContent")).as_str().unwrap().into()
    }

    /// Waits until an element has text, with `wanted` in it, and returns the text.
    pub fn wait_for(&self, id: &str, wanted: &str) -> String {
        let ready = |text: &String| !text.is_empty() && text.contains(wanted);
        eventually(|| Some(self.text(id)).filter(ready)).unwrap_or_else(|| {
            self.screenshot("failure");
            panic!("#{id} says {:?}, not {wanted:?}. {}", self.text(id), self.text("fault"))
        })
    }

    fn find(&self, selector: &str) -> String {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        format!(
            "/element/{}",
            found.as_object().unwrap().values().next().unwrap().as_str().unwrap()
        )
    }

    /// Clicks, and lets the lab see it.
    pub fn click(&self, selector: &str) {
        // The driver takes a button that is under the bar of replies to be in sight.
        let element = format!("document.querySelector({})", json!(selector));
        self.ask(&format!("{element}.scrollIntoView({{ block: 'nearest' }})"));
        self.post(&format!("{}/click", self.find(selector)), json!({}));
        self.frames(2);
    }

    /// Moves the mouse to a place on the screen, and does one of `pointerDown` and `pointerUp` there.
    pub fn mouse(&self, [x, y]: [u32; 2], then: &[&str]) {
        let mut actions = vec![json!({ "type": "pointerMove", "x": x, "y": y })];
        actions.extend(then.iter().map(|kind| json!({ "type": kind, "button": 0 })));
        let mouse = json!({ "type": "pointer", "id": "mouse", "actions": actions });
        self.post("/actions", json!({ "actions": [mouse] }));
        self.frames(2);
    }

    pub fn frames(&self, count: usize) {
        for _ in 0..count {
            self.ask("new Promise(requestAnimationFrame)");
        }
    }

    pub fn keys(&self, selector: &str, text: &str) {
        self.post(&format!("{}/value", self.find(selector)), json!({ "text": text }));
        self.frames(2);
    }

    /// Replaces the text of a field.
    pub fn fill(&self, selector: &str, text: &str) {
        self.post(&format!("{}/clear", self.find(selector)), json!({}));
        self.keys(selector, text);
    }

    /// The same, then Enter.
    pub fn submit(&self, selector: &str, text: &str) {
        self.fill(selector, &format!("{text}\u{e007}"));
    }

    /// A line of the summary.
    pub fn summary(&self, name: &str) -> String {
        let terms = "[...document.querySelectorAll('#summary dt')]";
        let find = format!("{terms}.find(term => term.textContent == '{name}')");
        self.ask(&format!("{find}?.nextSibling.textContent")).as_str().unwrap_or_default().into()
    }

    /// Waits for a download, and takes it out of the folder.
    pub fn downloaded(&self, name: &str) -> Vec<u8> {
        let path = self.folder.path().join(name);
        let bytes = eventually(|| std::fs::read(&path).ok().filter(|bytes| !bytes.is_empty()));
        let bytes = bytes.unwrap_or_else(|| {
            self.screenshot("failure");
            panic!("no {name}. {} {}", self.text("status"), self.text("fault"))
        });
        std::fs::remove_file(path).unwrap();
        bytes
    }

    /// The screen, which is also saved beside the site for people to look at.
    pub fn screenshot(&self, name: &str) -> Picture {
        let shot = self.request("GET", "/screenshot", &json!({})).unwrap();
        let bytes = base64::prelude::BASE64_STANDARD.decode(shot.as_str().unwrap()).unwrap();
        let folder = site().with_file_name("site-screenshots");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("{name}.png")), &bytes).unwrap();
        Picture::of(&bytes)
    }

    /// Fails if a script has failed, or anything was asked for in vain or from another site.
    pub fn check_clean(&self) {
        assert_eq!(self.post("/se/log", json!({ "type": "browser" })), json!([]));
        let loaded = self.ask("performance.getEntriesByType('resource').map(one => one.name)");
        for address in loaded.as_array().unwrap() {
            assert!(address.as_str().unwrap().starts_with(&self.site), "{address}");
        }
    }
}

pub struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn of(png: &[u8]) -> Self {
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes.chunks(frame.color_type.samples()).map(|p| [p[0], p[1], p[2]]);
        Self { width: frame.width as usize, pixels: pixels.collect() }
    }

    /// How many pixels within `[left, top, right, bottom]` have a strong colour.
    pub fn coloured(&self, area: [usize; 4]) -> usize {
        let strong = |p: &[u8; 3]| p.iter().max().unwrap() - p.iter().min().unwrap() > 60;
        self.within(area).filter(strong).count()
    }

    /// How many pixels there differ from `other`'s.
    pub fn changed(&self, other: &Self, area: [usize; 4]) -> usize {
        self.within(area).zip(other.within(area)).filter(|(a, b)| a != b).count()
    }

    fn within(&self, [left, top, right, bottom]: [usize; 4]) -> impl Iterator<Item = [u8; 3]> {
        let rows = self.pixels.chunks(self.width).take(bottom).skip(top);
        rows.flat_map(move |row| row[left..right].iter().copied())
    }
}
