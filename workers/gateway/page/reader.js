import { showArticle } from "./article.js";
import { byId, download, element } from "./dom.js";
import { showHeadings } from "./headings.js";
import { showSummary } from "./summary.js";

/** `file` is the article as it was sent, if the page still has it by itself. */
export function showResult(result, file) {
  const { source, ids } = result;
  const identifiers = Object.entries(ids).map(([kind, value]) => `${kind.toUpperCase()} ${value}`);
  byId("title").textContent = result.title || source.name;
  byId("source").textContent = [source.journal, source.date, ...identifiers, source.name].filter(Boolean).join(" · ");
  byId("warnings").replaceChildren(...result.warnings.map(({ message }) => element("li", {}, message)));
  byId("save-result").onclick = () => download("result.json", new Blob([JSON.stringify(result, null, 2)]));
  showArticle(result);
  showSummary(result, file);
  showHeadings(result);
  byId("reader").hidden = false;
  if (document.activeElement !== byId("text") || !byId("text").value) byId("title").focus();
}
