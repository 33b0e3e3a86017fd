// The MeSH search box: an ARIA combobox.
import { json } from "./api.js";
import { byId, element } from "./dom.js";

const TYPING_PAUSE = 120;
const [input, list] = ["lookup", "matches"].map(byId);

let matches = [];
let active = 0;
let timer;

function close() {
  clearTimeout(timer);
  matches = [];
  list.hidden = true;
  input.ariaExpanded = "false";
  input.removeAttribute("aria-activedescendant");
}

function activate(position) {
  active = (position + matches.length) % matches.length;
  [...list.children].forEach((option, each) => (option.ariaSelected = String(each === active)));
  input.setAttribute("aria-activedescendant", list.children[active].id);
  list.children[active].scrollIntoView({ block: "nearest" });
}

export function startLookup(onChoice, onProblem) {
  const choose = (match) => {
    input.value = "";
    close();
    onChoice(match);
  };

  async function search() {
    const text = input.value.trim();
    if (!text) return;
    const { headings } = await json(`v1/mesh?${new URLSearchParams({ q: text })}`);
    if (text !== input.value.trim() || document.activeElement !== input) return;
    matches = headings;
    const options = matches.map((match) =>
      element("li", { id: `match-${match.ui}`, role: "option", click: () => choose(match) }, match.name, element("span", { class: "quiet" }, match.ui)),
    );
    list.replaceChildren(...(options.length ? options : [element("li", { class: "quiet" }, "No MeSH heading matches")]));
    list.hidden = false;
    input.ariaExpanded = "true";
    if (matches.length) activate(0);
  }

  input.addEventListener("input", () => {
    close();
    timer = setTimeout(() => search().catch(onProblem), TYPING_PAUSE);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") return close();
    if (!matches.length || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") choose(matches[active]);
    else activate(active + (event.key === "ArrowDown" ? 1 : -1));
  });
  input.addEventListener("blur", close);
  // A press on the list would blur the input, and close the list before the click lands.
  list.addEventListener("mousedown", (event) => event.preventDefault());
}
