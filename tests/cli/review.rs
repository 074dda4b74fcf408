//! The review page, in Chromium and through its requests.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::stand_in::{response, serve};
use crate::support::Sandbox;

pub const BANK: &str = "domain,facet,direction,statement
worry,anxiety,high,I worry about everything.
worry,anxiety,low,I stay calm under pressure.
worry,anger,high,I lose my temper quickly.
order,tidiness,high,I keep my room tidy.
order,tidiness,low,I leave my things lying around.
";
const CORPUS: &str = "author,text
ann,I worry about nearly everything. Mondays are <b>grey</b> here. I keep my room very tidy. I always stay calm under pressure.
bob,I lose my temper really quickly. Mondays are <b>grey</b> here. I leave my clothes lying around. I worry about my cat's dinner.
";
pub const ASSESS: [&str; 12] = [
    "assess",
    "in.csv",
    "-o",
    "study",
    "--bank",
    "bank.csv",
    "--detector",
    "similarity",
    "--threshold",
    "0.5",
    "--min-cues",
    "1",
];

pub fn studied() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bank.csv", BANK);
    sandbox.write("in.csv", CORPUS);
    sandbox.run(&ASSESS);
    sandbox
}

/// A quote's facet and direction in the evidence, if it is there.
fn evidence(sandbox: &Sandbox, quote: &str) -> Option<String> {
    let row =
        sandbox.rows("study/evidence.csv").into_iter().find(|row| row["quote"].contains(quote))?;
    Some(format!("{} {}", row["direction"], row["facet"]))
}

/// Killed when dropped, as in a crash.
pub struct Server {
    process: Child,
    address: String,
}

impl Server {
    pub fn start(sandbox: &Sandbox) -> Self {
        let mut process =
            sandbox.command(&["review", "study", "-q"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        Self { process, address: address.trim().to_owned() }
    }

    fn post(&self, request: &Value, headers: &[(&str, &str)]) -> (u16, String) {
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build();
        let mut post = agent.new_agent().post(format!("{}api", self.parts().0));
        for &(name, value) in headers {
            post = post.header(name, value);
        }
        let mut response = post.send_json(request).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
    }

    /// The page's address and the key.
    fn parts(&self) -> (&str, String) {
        let (page, key) = self.address.split_once('#').unwrap();
        (page, format!("Bearer {key}"))
    }

    pub fn ask(&self, request: Value) -> Value {
        let (status, reply) = self.post(&request, &[("authorization", &self.parts().1)]);
        assert_eq!(status, 200, "{reply}");
        serde_json::from_str(&reply).unwrap()
    }

    /// Goes through a queue, giving each cue the label that `choose` has for its text.
    pub fn review_all(&self, reviewer: &str, order: &str, choose: impl Fn(&str) -> &'static str) {
        let next = json!({ "action": "next", "reviewer": reviewer, "task": "cue", "order": order, "skipped": [] });
        while let Value::Object(item) = &self.ask(next.clone())["item"] {
            let cue = item["context"].as_array().unwrap().iter().find(|own| own["is_cue"] == true);
            let label = choose(cue.unwrap()["text"].as_str().unwrap());
            self.ask(json!({
                "action": "label", "reviewer": reviewer, "subject": item["subject"],
                "label": label, "sampled": order == "random",
            }));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub fn strict(text: &str) -> &'static str {
    match text {
        _ if text.contains("dinner") => "unrelated",
        _ if text.contains("clothes") => "opposite",
        _ => "correct",
    }
}

#[test]
fn decisions_change_the_profiles_and_outlast_a_crash_and_a_new_run() {
    let sandbox = studied();
    let before = sandbox.rows("study/profiles.csv");
    assert_eq!(evidence(&sandbox, "dinner").unwrap(), "high anxiety");
    Server::start(&sandbox).review_all("Ana", "random", strict);
    std::fs::rename(sandbox.path("in.csv"), sandbox.path("away.csv")).unwrap();
    sandbox.run(&["review", "study", "--apply"]);
    assert_eq!(evidence(&sandbox, "dinner"), None);
    assert_eq!(evidence(&sandbox, "clothes").unwrap(), "high tidiness");
    let after = sandbox.rows("study/profiles.csv");
    assert_eq!(
        [&*before[1]["order"], &*after[1]["order"]].map(|own| own.parse::<f32>().unwrap()),
        [0.0, 1.0]
    );
    assert_eq!(before[0]["worry"], after[0]["worry"]);
    let reviews = sandbox.rows("study/reviews.csv");
    assert_eq!(reviews.len(), 6);
    let is_placed = |row: &&std::collections::HashMap<String, String>| !row["end"].is_empty();
    assert!(reviews.iter().filter(|row| row["task"] == "cue").all(|row| is_placed(&row)));

    std::fs::rename(sandbox.path("away.csv"), sandbox.path("in.csv")).unwrap();
    sandbox.run(&ASSESS);
    assert_eq!(sandbox.rows("study/profiles.csv"), after);
}

#[test]
fn with_no_decisions_the_results_are_written_as_they_were() {
    let sandbox = studied();
    sandbox.run(&["assess", &crate::support::repository("examples/diaries.csv"), "-o", "study"]);
    let files = || {
        ["profiles.csv", "evidence.csv", "report.html"]
            .map(|name| sandbox.read(&format!("study/{name}")))
    };
    let before = files();
    sandbox.run(&["review", "study", "--apply"]);
    assert!(before == files());
}

#[test]
fn reviewers_are_compared_and_a_tie_settles_nothing() {
    let sandbox = studied();
    let server = Server::start(&sandbox);
    server.review_all("Ana", "random", strict);
    server.review_all("Ben", "shared", |text| {
        if text.contains("dinner") { "correct" } else { strict(text) }
    });
    let figures = server.ask(json!({ "action": "figures", "with_models": false }));
    assert_eq!(figures["agreement"][0]["pairs"][0]["agreement"], 5.0 / 6.0);
    let sample = &figures["precision"]["sample"];
    assert_eq!([&sample["right"], &sample["reviewed"]], [4, 5]);
    server.ask(json!({ "action": "apply" }));
    assert!(evidence(&sandbox, "dinner").is_some());
}

#[test]
fn the_page_serves_all_three_tasks() {
    let sandbox = studied();
    let server = Server::start(&sandbox);
    let browser = Browser::open(&server.address);
    browser.wait_for("Type your name");
    browser.type_in("#reviewer", "Ana\u{e007}");
    browser.wait_for("0 decided");
    let cue = || browser.run("return document.querySelector('mark').textContent");
    let first = cue();
    browser.type_in("body", "7");
    browser.wait_for("1 decided");
    assert_ne!(cue(), first);
    browser.type_in("body", "u");
    browser.wait_for("0 decided");
    assert_eq!(cue(), first);

    browser.type_in("body", "c");
    browser.type_in("#facet", "anger");
    browser.click("dialog .high");
    browser.wait_for("1 decided");
    browser.wait_for("Mondays are <b>grey</b> here.");
    browser.run("[...document.querySelectorAll('.context')].find((own) => own.textContent.includes('Mondays')).click()");
    browser.click("#facet option");
    browser.click("dialog .high");
    browser.wait_for("Saved: high anxiety");

    browser.click("#statement");
    browser.wait_for("Does this statement show");
    browser.type_in("body", "4");
    browser.wait_for("3 decided");
    browser.click("#author");
    browser.wait_for("where does their writer stand");
    browser.type_in("body", "1");
    browser.wait_for("4 decided");
    browser.click("#figures");
    browser.wait_for("rated otherwise");
    browser.assert_no_errors();

    server.ask(json!({ "action": "apply" }));
    assert_eq!(evidence(&sandbox, "Mondays").unwrap(), "high anxiety");
    assert_eq!(evidence(&sandbox, first.as_str().unwrap()).unwrap(), "high anger");
}

#[test]
fn another_site_can_neither_read_nor_write() {
    let sandbox = studied();
    let server = Server::start(&sandbox);
    let (page, key) = server.parts();
    assert!(page.starts_with("http://127.0.0.1:"));
    let subject = json!({ "task": "author", "author": "ann", "domain": "worry" });
    let write = json!({ "action": "label", "reviewer": "x", "subject": subject, "label": "above", "sampled": false });
    let key = ("authorization", key.as_str());
    for headers in [
        &[][..],
        &[("authorization", "Bearer 0")],
        &[key, ("origin", "http://elsewhere.test")],
        &[key, ("host", "elsewhere.test")],
    ] {
        assert_eq!(server.post(&write, headers).0, 403, "{headers:?}");
    }
    let browser =
        Browser::open(&serve(|_| response("200 OK\r\ncontent-type: text/html", "<p>elsewhere")));
    let attempts = browser.run(&format!(
        "const post = (options) => fetch('{page}api', {{ method: 'POST', body: '{write}', ...options }})
             .then((own) => own.text(), () => '');
         const headers = {{ 'content-type': 'application/json', authorization: '{}' }};
         return Promise.all([post({{ mode: 'no-cors' }}), post({{ headers }})])",
        key.1
    ));
    assert_eq!(attempts, json!(["", ""]));
    assert_eq!(
        server.ask(json!({ "action": "figures", "with_models": true }))["agreement"],
        json!([])
    );
}
