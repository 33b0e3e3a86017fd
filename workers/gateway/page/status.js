// The status view. It asks the gateway only while it is on show.
import { choices, json } from "./api.js";
import { drawChart } from "./chart.js";
import { byId, element } from "./dom.js";
import { duration, number } from "./format.js";
import { showDeadJobs, showWorkers } from "./tables.js";

const REFRESH_MILLISECONDS = 3000;
const MOST_POINTS = 90;

let watching = false;
let timer;
let latestRequest = 0;
let redrawCharts = () => {};

const secondsOf = (time) => Date.parse(time) / 1000;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const megabytes = (bytes) => `${number(Math.round(bytes / 1e6))} MB`;

function showFigures(status) {
  const figure = (label, value, note, alarming) =>
    element("div", { class: alarming ? "card alarming" : "card" },
      element("dt", { class: "quiet" }, label), element("dd", { class: "figure" }, value), element("dd", { class: "quiet" }, note));
  const { backlog, workers, jobs, max_memory_bytes: limit } = status;
  const slots = (kind) => number(sum(workers.map((worker) => worker[kind])));
  byId("figures").replaceChildren(
    figure("Waiting", number(backlog), backlog ? `the oldest for ${duration(status.oldest_seconds)}` : "no backlog"),
    figure("In flight", number(status.in_flight), `${number(sum(Object.values(status.retries)))} restarted so far`),
    figure("Done", number(jobs.done), `${number(jobs.cancelled)} cancelled`),
    figure("Failed", number(jobs.failed), `${number(status.dead)} can be retried`, status.dead > 0),
    figure("Workers", number(workers.length), `${slots("busy")} of ${slots("slots")} slots busy`, !workers.length),
    figure("Redis", megabytes(status.memory_bytes), limit ? `of ${megabytes(limit)}` : "no memory limit"),
  );
  const codes = Object.entries(status.errors).flatMap(([code, total]) => (total ? `${number(total)} ${code}` : []));
  byId("error-codes").textContent = codes.length ? `All failures so far: ${codes.join(", ")}.` : "";
}

/** Neighbouring samples together, so that an hour is as calm to look at as five minutes. */
function pooled(samples, period) {
  const pools = new Map();
  for (const sample of samples) {
    const slot = Math.floor((secondsOf(sample.time) * MOST_POINTS) / period);
    pools.set(slot, [...(pools.get(slot) ?? []), sample]);
  }
  return [...pools.values()];
}

function showCharts(samples, stages, end, period) {
  const start = end - period;
  const pools = pooled(samples.filter(({ time }) => secondsOf(time) >= start), period);
  const span = { start, end, times: pools.map((pool) => Math.min(end, secondsOf(pool.at(-1).time))) };
  const peak = (name) => pools.map((pool) => Math.max(...pool.map((sample) => sample[name])));
  const rate = (ending) => pools.map((pool) => (60 * sum(pool.map(({ jobs }) => jobs[ending]))) / sum(pool.map(({ seconds }) => seconds)));
  const milliseconds = (stage) => pools.map((pool) => {
    const means = pool.map((sample) => sample.stage_seconds[stage]).filter((mean) => mean != null);
    return means.length ? (1000 * sum(means)) / means.length : null;
  });
  drawChart(byId("backlog-chart"), span, { waiting: peak("backlog"), "in flight": peak("in_flight") });
  drawChart(byId("throughput-chart"), span, { done: rate("done") });
  drawChart(byId("latency-chart"), span, Object.fromEntries(stages.map((stage) => [stage, milliseconds(stage)])));
  drawChart(byId("failures-chart"), span, { failed: rate("failed"), cancelled: rate("cancelled") });
}

async function refresh() {
  clearTimeout(timer);
  if (!watching || document.hidden) return;
  const thisRequest = ++latestRequest;
  const period = Number(byId("period").value);
  try {
    const paths = ["v1/status", `v1/status/history?seconds=${period}`, "v1/dead"];
    const [{ stages }, status, history, dead] = await Promise.all([choices(), ...paths.map((path) => json(path))]);
    if (thisRequest !== latestRequest || !watching) return;
    const now = secondsOf(status.time);
    byId("status-problem").textContent = "";
    byId("status-warnings").replaceChildren(...status.warnings.map((text) => element("li", {}, text)));
    showFigures(status);
    showWorkers(status.workers, now);
    showDeadJobs(dead.jobs, status, refresh);
    redrawCharts = () => showCharts(history.samples, stages, now, period);
    redrawCharts();
  } catch (error) {
    if (thisRequest !== latestRequest) return;
    byId("status-problem").textContent = error.message;
    if (error.status === 401) return; // the user declined to give the key
  }
  timer = setTimeout(refresh, REFRESH_MILLISECONDS);
}

export function watchStatus(onShow) {
  watching = onShow;
  refresh();
}

byId("period").addEventListener("change", refresh);
document.addEventListener("visibilitychange", refresh);
addEventListener("resize", () => watching && redrawCharts());
