use serde_json::json;

use crate::browser::Browser;
use crate::support::Sandbox;

const HOSTILE_NAME: &str = "=<img src=x onerror=window.ran=1>";
const HOSTILE_QUOTE: &str =
    "I worry all the time </script><script>window.ran=1</script><!-- and I panic easily.";

#[test]
fn a_reader_clicks_from_ten_thousand_authors_down_to_a_quote_that_stays_text() {
    let sandbox = Sandbox::new();
    let text = "I love big parties and I talk to everyone I meet there until the lights come on.";
    let crowd: String = (0..10_000).map(|number| format!("guest-{number},{text}\n")).collect();
    sandbox.write(
        "in.csv",
        format!("author,text\n{crowd}quiet,Hi.\n{HOSTILE_NAME},It was late. {HOSTILE_QUOTE}\n"),
    );
    sandbox.run(&["assess", "in.csv", "-o", "study"]);
    assert_eq!(sandbox.rows("study/profiles.csv")[10_001]["author"], format!("'{HOSTILE_NAME}"));

    let browser = Browser::open(&format!("file://{}", sandbox.path("study/report.html").display()));
    let overview = browser.wait_for("10,002");
    assert!(
        overview.contains("1 author: too little text") && overview.contains("gregariousness"),
        "{overview}"
    );
    browser.click("header nav a[href='#authors']");
    browser.wait_for("100 of 10,002 shown");
    browser.type_in("input", "onerror");
    browser.wait_for("1 of 1 shown");
    browser.click("a.score[href$='/4']");
    let page = browser.wait_for(HOSTILE_QUOTE);
    let statement = &sandbox.rows("study/evidence.csv").pop().unwrap()["statement"];
    assert!(
        page.contains(HOSTILE_NAME) && page.contains("It was late.") && page.contains(statement),
        "{page}"
    );
    assert_eq!(
        browser.run("return [window.ran, performance.getEntriesByType('resource')]"),
        json!([null, []])
    );
    browser.assert_no_errors();
}

#[test]
fn the_table_of_authors_fits_a_narrow_window_whatever_their_names() {
    let sandbox = Sandbox::new();
    let text = "I love big parties and I talk to everyone I meet there until the lights come on. ";
    let lengths = (0..30).map(|number| format!("It was day number {number} of the fair. "));
    let text = text.to_owned() + &lengths.collect::<String>();
    let name = "THE OLD MAN WHO KEEPS THE LIGHTHOUSE";
    sandbox.write("in.csv", format!("author,text\n{name},{text}\n{},Hi.\n", "W".repeat(60)));
    sandbox.run(&["assess", "in.csv", "-o", "study"]);

    let report = sandbox.path("study/report.html");
    let browser = Browser::open(&format!("file://{}#authors", report.display()));
    browser.wait_for("2 of 2 shown");
    for width in [800, 1000, 1100, 1400] {
        browser.resize(width);
        let hidden = "const card = document.querySelector('.scroll'); \
            return card.scrollWidth - card.clientWidth";
        assert_eq!(browser.run(hidden), 0, "at {width} px");
    }
}
