const block = (id) => JSON.parse(document.getElementById(id).textContent);
const { about, bank, overview } = block("study");
const authors = block("index").map(([name, words, cues, reason, scores], place) => (
  { place, name, words, cues, reason, scores }
));
const [least, greatest] = overview.axis;
const middle = (least + greatest) / 2;
const people = about.fiction ? "characters" : "authors";

const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (part, whole) => `${Math.round((100 * part) / Math.max(whole, 1))}%`;
const signed = (value, digits = 2) => `${value.toFixed(digits) < 0 ? "−" : "+"}${Math.abs(value).toFixed(digits)}`;
const scoreText = (value) => (about.method === "share" ? value.toFixed(2) : signed(value));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const note = (...text) => element("p.note", {}, ...text);

function ordinal(percentile) {
  const whole = Math.min(99, Math.max(1, Math.round(percentile)));
  const rule = new Intl.PluralRules("en", { type: "ordinal" }).select(whole);
  return whole + ({ one: "st", two: "nd", few: "rd" }[rule] ?? "th");
}

// A dot for the score, on a band for its interval.
function track(score, low, high) {
  const at = (value) => 100 * Math.min(1, Math.max(0, (value - least) / (greatest - least)));
  return element(`span.track.${score < middle ? "low" : "high"}`, { "aria-hidden": true },
    low !== undefined && element("i", { style: `left:${at(low)}%;width:${at(high) - at(low)}%` }),
    element("b", { style: `left:${at(score)}%` }));
}

const scaleText = about.method === "share"
  ? "A score is the share of a domain's cues that are high."
  : "A score is the sum of what each sentence adds; 0 is typical, and short texts stay near it.";
