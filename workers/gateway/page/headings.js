// The headings with their evidence, and the buttons that correct them.
import { request } from "./api.js";
import { linkToSentence, mark } from "./article.js";
import { Correction } from "./correction.js";
import { byId, download, element } from "./dom.js";
import { count } from "./format.js";
import { startLookup } from "./lookup.js";

const KINDS = { "check-tag": "check tag", geographic: "place" };
const [state, problem] = ["correction-state", "correction-problem"].map(byId);

let result;
let correction; // null until the stored one is known, lest a click overwrite it
let expanded;
let latestChange = 0;

function evidenceNode({ ui, evidence = [], paths = [] }) {
  const origin = paths.length ? ` · found by ${paths.join(", ")}` : "";
  const quotes = evidence.map((id) => element("li", {}, linkToSentence(id, result.cited[id])));
  const facts = element("p", { class: "quiet" }, ui, origin, quotes.length ? "" : " · no single sentence supports it");
  return element("div", { class: "evidence" }, facts, element("ul", {}, quotes));
}

function verdictButtons(heading) {
  const accepted = correction?.accepted.get(heading.ui);
  const rejected = correction?.rejected.has(heading.ui);
  const major = (accepted ?? heading).major && !rejected;
  const button = (kind, label, sign, pressed, change) =>
    element("button", {
      id: `${kind}-${heading.ui}`,
      class: `verdict ${kind}`,
      title: label,
      "aria-label": `${label}: ${heading.name}`,
      "aria-pressed": Boolean(pressed),
      disabled: correction ? null : "",
      click: () => correct(change),
    }, sign);
  return [
    button("major", "Major topic", major ? "★" : "☆", major, () => correction.accept({ ...heading, major: !major })),
    button("accept", "Accept", "✓", accepted, () => correction[accepted ? "withdraw" : "accept"](heading)),
    button("reject", "Reject", "✕", rejected, () => correction[rejected ? "withdraw" : "reject"](heading)),
  ];
}

function headingNode(heading, correctable) {
  const open = heading.ui === expanded?.ui;
  const click = () => {
    expanded = open ? null : heading;
    draw();
  };
  const kind = KINDS[heading.kind] && [" ", element("span", { class: "quiet" }, KINDS[heading.kind])];
  const attributes = { id: `heading-${heading.ui}`, class: "heading-name plain", "aria-expanded": open, click };
  const score = "score" in heading && element("span", { class: "score quiet", title: "Probability" }, `${Math.round(heading.score * 100)}%`);
  const name = element("button", attributes, heading.name, kind);
  const line = element("div", { class: "heading-line" }, name, score, correctable && verdictButtons(heading));
  const rejected = correction?.rejected.has(heading.ui);
  return element("li", { class: rejected ? "heading rejected" : "heading" }, line, open && evidenceNode(heading));
}

function group(label, headings, { correctable = true, action } = {}) {
  if (!headings.length) return [];
  const list = element("ul", { "aria-label": label }, headings.map((each) => headingNode(each, correctable)));
  return [element("div", { class: "group" }, element("h4", {}, label), action), list];
}

const unjudgedRecommendations = () =>
  result.headings.filter(({ ui, recommended }) => recommended && !correction.accepted.has(ui) && !correction.rejected.has(ui));

function acceptRestButton() {
  const click = () => correct(() => unjudgedRecommendations().forEach((heading) => correction.accept(heading)));
  return correction && element("button", { id: "accept-rest", class: "link", click }, "Accept the rest");
}

function draw() {
  const list = byId("headings");
  const focused = list.contains(document.activeElement) && document.activeElement.id;
  const suggested = new Set(result.headings.map(({ ui }) => ui));
  list.replaceChildren(
    ...group("Added", [...(correction?.accepted.values() ?? [])].filter(({ ui }) => !suggested.has(ui))),
    ...group("Recommended", result.headings.filter(({ recommended }) => recommended), { action: acceptRestButton() }),
    ...group("Also possible", result.headings.filter(({ recommended }) => !recommended)),
    ...group("Substances", result.substances, { correctable: false }),
  );
  if (!list.hasChildNodes()) list.append(element("p", { class: "group" }, "No heading was found."));
  if (focused) (byId(focused) ?? byId("lookup")).focus({ preventScroll: true });
  mark("is-evidence", expanded?.evidence ?? []);
}

function describe(stored) {
  const kept = correction.accepted.size + unjudgedRecommendations().length;
  problem.textContent = "";
  state.textContent = stored.corrected
    ? `Saved: this article keeps ${count(kept, "heading")}.`
    : "Recommended headings stay unless you reject them.";
}

async function correct(change) {
  const [own, thisChange] = [correction, ++latestChange];
  change();
  draw();
  state.textContent = "Saving…";
  try {
    const stored = await own.save();
    if (own === correction && thisChange === latestChange) describe(stored);
  } catch (error) {
    state.textContent = "";
    problem.textContent = `Not saved: ${error.message}`;
  }
}

export async function showHeadings(shown) {
  [result, correction, expanded] = [shown, null, null];
  state.textContent = problem.textContent = "";
  draw();
  try {
    const own = new Correction(shown);
    const stored = await own.load();
    if (shown !== result) return;
    correction = own;
    draw();
    describe(stored);
  } catch (error) {
    problem.textContent = error.message;
  }
}

const showProblem = (error) => (problem.textContent = error.message);

startLookup((found) => {
  const known = result.headings.find(({ ui }) => ui === found.ui);
  if (correction) correct(() => correction.accept(correction.accepted.get(found.ui) ?? known ?? found));
}, showProblem);

byId("export").addEventListener("click", () =>
  request("v1/corrections").then(async (response) => download("corrections.jsonl", await response.blob())).catch(showProblem),
);
