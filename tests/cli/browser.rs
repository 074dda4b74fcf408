//! Headless Chromium, driven through `chromedriver` by the WebDriver protocol.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    session: String,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver is not on the PATH; scripts/test installs it");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let started = lines.find(|line| line.contains("successfully on port")).unwrap();
        let port = started.trim_end_matches('.').rsplit(' ').next().unwrap();
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build();
        let session = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { driver, agent: agent.into(), session };

        let mut arguments =
            vec!["--headless", "--disable-gpu", "--disable-quic", "--disable-component-update"];
        // Chromium refuses to run as root with its sandbox on.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            arguments.push("--no-sandbox");
        }
        let options = json!({ "goog:chromeOptions": { "args": arguments }, "goog:loggingPrefs": { "browser": "SEVERE" } });
        let created = browser.post("", json!({ "capabilities": { "alwaysMatch": options } }));
        browser.session = format!("{}/{}", browser.session, created["sessionId"].as_str().unwrap());
        browser.post("/timeouts", json!({ "implicit": PATIENCE.as_millis() }));
        browser.post("/url", json!({ "url": url }));
        browser
    }

    fn post(&self, route: &str, body: Value) -> Value {
        let mut response =
            self.agent.post(format!("{}{route}", self.session)).send_json(body).unwrap();
        let reply: Value = response.body_mut().read_json().unwrap();
        assert!(response.status().is_success(), "{route}: {}", reply["value"]["message"]);
        reply["value"].clone()
    }

    fn element(&self, selector: &str) -> String {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        format!("/element/{}", found[ELEMENT_KEY].as_str().unwrap())
    }

    pub fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.element(selector)), json!({}));
    }

    pub fn type_in(&self, selector: &str, text: &str) {
        self.post(&format!("{}/value", self.element(selector)), json!({ "text": text }));
    }

    pub fn resize(&self, width: u32) {
        self.post("/window/rect", json!({ "width": width, "height": 900 }));
    }

    /// Runs the body of a function in the page.
    pub fn run(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Waits until the page shows `text`, and returns all that it shows.
    pub fn wait_for(&self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let shown = self.run("return document.body.innerText").as_str().unwrap().to_owned();
            if shown.contains(text) {
                return shown;
            }
            assert!(Instant::now() < deadline, "the page never showed '{text}':\n{shown}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn assert_no_errors(&self) {
        assert_eq!(self.post("/se/log", json!({ "type": "browser" })), json!([]));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.agent.delete(&self.session).call();
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}
