// The status view's tables: workers and dead jobs.
import { json } from "./api.js";
import { byId, element } from "./dom.js";
import { count, duration, number } from "./format.js";

let drawnDeadJobs;

function table(columns, rows) {
  const head = element("tr", {}, columns.map((name) => element("th", { scope: "col" }, name)));
  const row = (cells) => element("tr", {}, cells.map((cell, position) => element("td", { "data-label": columns[position] }, cell)));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, rows.map(row)));
}

const none = (text) => element("p", { class: "quiet" }, text);

export function showWorkers(workers, now) {
  const rows = workers.map(({ name, draining, busy, slots, started, versions }) => [
    draining ? `${name} (stopping)` : name,
    `${busy} of ${slots}`,
    duration(now - Date.parse(started) / 1000),
    `${versions.medgist}, MeSH ${versions.mesh}`,
    versions.models,
  ]);
  byId("workers").replaceChildren(rows.length ? table(["Name", "Busy", "Up for", "Version", "Models"], rows) : none("None is running."));
}

export function showDeadJobs(jobs, { dead }, refresh) {
  // Drawing the same rows again would take the keyboard's focus away.
  const state = JSON.stringify([jobs, dead]);
  if (state === drawnDeadJobs) return;
  drawnDeadJobs = state;

  const retryButton = (text, label, path) => {
    const click = async () => {
      byId("dead-state").textContent = await json(path, { method: "POST" }).then(
        ({ ids }) => `${count(ids.length, "job")} back on the queue.`,
        (error) => error.message,
      );
      byId("dead-label").focus();
      refresh();
    };
    return element("button", { "aria-label": label, click }, text);
  };
  const rows = jobs.map(({ id, code, message, failed }) => [
    id,
    new Date(failed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
    code,
    message,
    retryButton("Retry", `Retry ${id}`, `v1/dead/${encodeURIComponent(id)}/retry`),
  ]);
  const footer = element("p", { class: "actions" },
    dead > 1 && retryButton(`Retry all ${number(dead)}`, null, "v1/dead/retry"),
    dead > jobs.length && element("span", { class: "quiet" }, `The latest ${jobs.length} are listed.`));
  const focused = byId("dead").contains(document.activeElement) && document.activeElement.ariaLabel;
  byId("dead").replaceChildren(...(rows.length ? [table(["Job", "Failed", "Code", "Reason", ""], rows), footer] : [none("There is none to retry.")]));
  [...byId("dead").querySelectorAll("button")].find((button) => button.ariaLabel === focused)?.focus();
}
