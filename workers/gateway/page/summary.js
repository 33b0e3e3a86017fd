// The summary, and making it again at another length or by another method.
import { choices, jobPath, request, resultOf, submit } from "./api.js";
import { linkToSentence, mark } from "./article.js";
import { byId, element } from "./dom.js";
import { count, number } from "./format.js";

const FIRST_AMOUNT = { sentences: 5, words: 100, ratio: 10 };
const [form, method, unit, amount] = ["summary-options", "method", "unit", "amount"].map(byId);

let shown;
let latestRequest = 0;

const sentencesOf = (result) => result.sections.flatMap((section) => section.sentences);

/** An article of a batch, or of an earlier visit, has no file here. The text that was read from it stands in. */
async function recordOf(result) {
  const response = await request(jobPath(result.id, "/record"));
  return new File([await response.blob()], "article.json");
}

function draw() {
  const { summary } = shown.result;
  const all = sentencesOf(shown.result);
  const links = summary.sentences.map(({ id, text }) => element("li", {}, linkToSentence(id, text)));
  byId("summary").replaceChildren(...links);
  mark("in-summary", summary.sentences.map(({ id }) => id));
  const words = count(summary.text.split(/\s+/).filter(Boolean).length, "word");
  byId("summary-facts").textContent = `${number(links.length)} of ${count(all.length, "sentence")} · ${words} · method ${summary.method}`;
}

/** Sentences are numbered anew when an article is sent as text, so they are found again by their words. */
function adopt(summary) {
  const all = sentencesOf(shown.result);
  const idOf = ({ id, text }) =>
    (all.find((own) => own.id === id && own.text === text) ?? all.find((own) => own.text.includes(text)))?.id;
  shown.result.summary = { ...summary, sentences: summary.sentences.map((sentence) => ({ ...sentence, id: idOf(sentence) })) };
}

function settle(problem = "") {
  byId("summary").ariaBusy = "false";
  byId("summary-problem").textContent = problem;
}

async function summarizeAgain(event) {
  event.preventDefault();
  if (event.target === unit) showAmount(FIRST_AMOUNT[unit.value]);
  if (!form.reportValidity()) return;
  const thisRequest = ++latestRequest;
  const options = { method: method.value };
  if (unit.value) options[unit.value] = amount.valueAsNumber / (unit.value === "ratio" ? 100 : 1);
  byId("summary").ariaBusy = "true";
  try {
    const file = shown.file ?? (await recordOf(shown.result));
    const { id } = await submit(file, { ...options, name: file.name });
    const result = await resultOf(id);
    if (thisRequest !== latestRequest) return;
    adopt(result.summary);
    shown.result.options = { ...result.options, include_article: true };
    draw();
    settle();
  } catch (error) {
    if (thisRequest === latestRequest) settle(error.message);
  }
}

function showAmount(value) {
  amount.hidden = amount.disabled = !unit.value;
  amount.max = unit.value === "ratio" ? 100 : "";
  amount.value = value ?? "";
}

export async function showSummary(result, file) {
  shown = { result, file };
  latestRequest++;
  draw();
  settle();
  const { options } = result;
  unit.value = Object.keys(FIRST_AMOUNT).find((name) => name in options) ?? "";
  showAmount(unit.value === "ratio" ? Math.round(options.ratio * 100) : options[unit.value]);
  const { methods } = await choices();
  method.replaceChildren(...methods.map((name) => element("option", {}, name)));
  method.value = options.method ?? methods[0];
}

form.addEventListener("change", summarizeAgain);
form.addEventListener("submit", summarizeAgain);
