// The list of what was submitted, and each entry's way through the stages.
import { choices, jobPath, json, jsonLines, request, resultOf, submit } from "./api.js";
import { byId, download, element } from "./dom.js";
import { count, number } from "./format.js";
import { showResult } from "./reader.js";

const STORED = "medgist-jobs";
const MOST_REMEMBERED = 50;
const MOST_LISTED = 200;
const PENDING = ["waiting", "running"];

// The first article to end is opened, unless the user has opened another since.
let openNext = false;

const remembered = () => JSON.parse(sessionStorage.getItem(STORED) ?? "[]");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

class Row {
  constructor(name, file) {
    this.file = file;
    this.name = element("span", { class: "job-name" }, name);
    this.progress = element("span", {});
    this.state = element("span", { class: "job-state quiet", role: "status" });
    this.action = element("span", {});
    this.problem = element("p", { class: "problem" });
    const line = element("div", { class: "job-line" }, this.name, this.action, this.progress, this.state);
    this.node = element("li", { class: "job" }, line, this.problem);
  }

  offer(label, act) {
    const click = () => act().catch((error) => (this.problem.textContent = error.message));
    this.action.replaceChildren(element("button", { class: "link", click }, label));
  }

  fail(message, state = "failed") {
    this.state.textContent = state;
    this.problem.textContent = message;
    this.progress.replaceChildren();
    this.action.replaceChildren();
  }

  showProgress({ status, stage, batch }, stages) {
    if (batch) {
      const ended = batch.done + batch.failed + batch.cancelled;
      this.progress.replaceChildren(element("progress", { max: batch.total, value: ended, "aria-label": "Articles ended" }));
      this.state.textContent = `${number(ended)} of ${number(batch.total)}`;
      return;
    }
    const reached = status === "done" ? stages.length : stages.indexOf(stage);
    const steps = stages.map((title, position) =>
      element("li", { title, class: position < reached ? "passed" : null, "aria-current": position === reached ? "step" : null }),
    );
    this.progress.replaceChildren(element("ol", { class: "stages", "aria-hidden": "true" }, steps));
    const state = (status === "running" && stage) || status;
    if (this.state.textContent !== state) this.state.textContent = state;
  }

  finish(result) {
    const open = () => {
      openNext = false;
      for (const other of document.querySelectorAll(".job-name")) other.ariaCurrent = String(other === this.name);
      showResult(result, this.file);
    };
    const button = element("button", { class: "job-name plain", click: open }, result.title || result.source.name);
    this.name.replaceWith(button);
    this.name = button;
    if (openNext) open();
  }
}

async function awaitEnd(row, id) {
  const { stages } = await choices();
  row.offer("Cancel", () => request(jobPath(id), { method: "DELETE" }));
  for (let delay = 40; ; delay = Math.min(delay * 1.2, 2000)) {
    try {
      const job = await json(jobPath(id));
      row.problem.textContent = "";
      row.showProgress(job, stages);
      if (!PENDING.includes(job.status)) return job;
    } catch (error) {
      if (!error.passing) throw error;
      row.problem.textContent = error.message;
    }
    await pause(delay);
  }
}

async function listBatch(row, { id, batch }) {
  const path = jobPath(id, "/results");
  row.offer("Download all", async () => download("results.jsonl", await (await request(path)).blob()));
  const list = row.node.appendChild(element("ul", {}));
  for await (const outcome of jsonLines(path)) {
    const child = new Row(outcome.id);
    list.append(child.node);
    if (outcome.error) child.fail(outcome.error.message);
    else child.finish(outcome);
    if (list.childElementCount === MOST_LISTED) break;
  }
  const unlisted = batch.total - list.childElementCount;
  if (unlisted > 0) list.append(element("li", { class: "job quiet" }, `The download has ${count(unlisted, "more article")}.`));
}

async function follow(row, id) {
  let job;
  try {
    job = await awaitEnd(row, id);
    row.action.replaceChildren();
    if (job.batch) await listBatch(row, job);
    else row.finish(await resultOf(id));
  } catch (error) {
    row.fail(error.message, job?.status === "cancelled" ? "cancelled" : "failed");
  }
}

function addRows(rows) {
  byId("read").classList.add("started");
  byId("jobs").prepend(...rows.map((row) => row.node));
  byId("jobs").scrollTop = 0;
  openNext = true;
}

async function send(row) {
  const { name } = row.file;
  row.state.textContent = "sending";
  try {
    const { id } = await submit(row.file, { name, include_article: true });
    sessionStorage.setItem(STORED, JSON.stringify([{ id, name }, ...remembered()].slice(0, MOST_REMEMBERED)));
    follow(row, id);
    return true;
  } catch (error) {
    row.fail(error.message, "refused");
    return false;
  }
}

/** Resolves to whether each file was accepted. */
export function addJobs(files) {
  const rows = files.map((file) => new Row(file.name, file));
  addRows(rows);
  return Promise.all(rows.map(send));
}

/** Bring back this tab's jobs after a reload. */
export function restoreJobs() {
  const jobs = remembered();
  if (!jobs.length) return;
  const rows = jobs.map(({ name }) => new Row(name));
  addRows(rows);
  rows.forEach((row, position) => follow(row, jobs[position].id));
}
