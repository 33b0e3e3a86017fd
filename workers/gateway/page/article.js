// The article's text, and the marks that the summary and the headings put on it.
import { byId, element } from "./dom.js";

const TITLE_ID = "0.0.0";
const UNNAMED = ["untitled", "other"];
const nodes = new Map();

function paragraphsOf(section) {
  const paragraphs = new Map();
  for (const sentence of section.sentences) {
    const paragraph = sentence.id.split(".")[1];
    if (!paragraphs.has(paragraph)) paragraphs.set(paragraph, []);
    paragraphs.get(paragraph).push(sentence);
  }
  return [...paragraphs.values()];
}

function sentenceNode({ id, text }) {
  nodes.set(id, element("span", { class: "sentence", "data-id": id, tabindex: -1 }, text));
  return [nodes.get(id), " "];
}

function sectionNode(section) {
  const kind = section.class;
  const heading = section.path.join(" › ") || (UNNAMED.includes(kind) ? "" : kind[0].toUpperCase() + kind.slice(1));
  const paragraphs = paragraphsOf(section).map((sentences) => element("p", {}, sentences.map(sentenceNode)));
  return element("section", {}, heading && element("h4", {}, heading), paragraphs);
}

export function showArticle(result) {
  nodes.clear();
  nodes.set(TITLE_ID, byId("title"));
  byId("article").replaceChildren(...result.sections.map(sectionNode));
}

export function mark(className, ids) {
  const chosen = new Set(ids);
  for (const [id, node] of nodes) node.classList.toggle(className, chosen.has(id));
}

export function linkToSentence(id, text) {
  const click = (event) => {
    event.preventDefault();
    nodes.get(id)?.focus({ preventScroll: true });
    nodes.get(id)?.scrollIntoView({ block: "center" });
  };
  return element("a", { href: "#read", title: "Show in the article", click }, text);
}
