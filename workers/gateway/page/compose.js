// The ways in: pasted text, chosen files and dropped files.
import { byId } from "./dom.js";
import { addJobs } from "./jobs.js";

const text = byId("text");
const problem = byId("compose-problem");

async function submitText(event) {
  event.preventDefault();
  const pasted = text.value;
  problem.textContent = pasted.trim() ? "" : "Paste an article first, or choose a file.";
  if (!pasted.trim()) return text.focus();
  const [accepted] = await addJobs([new File([pasted], "Pasted text")]);
  if (accepted && text.value === pasted) text.value = "";
}

function submitFiles(files) {
  problem.textContent = "";
  location.hash = "#read";
  addJobs([...files]);
}

function whenFilesAreDragged(name, handle) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    handle?.(event.dataTransfer.files);
  });
}

export function startCompose() {
  byId("compose").addEventListener("submit", submitText);
  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submitText(event);
  });
  byId("choose").addEventListener("click", () => byId("files").click());
  byId("files").addEventListener("change", ({ target }) => {
    submitFiles(target.files);
    target.value = "";
  });
  whenFilesAreDragged("dragover");
  whenFilesAreDragged("dragleave");
  whenFilesAreDragged("drop", submitFiles);
}
