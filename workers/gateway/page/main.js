import { byId } from "./dom.js";
import { startCompose } from "./compose.js";
import { restoreJobs } from "./jobs.js";
import { watchStatus } from "./status.js";

function showView() {
  const view = location.hash === "#status" ? "status" : "read";
  for (const link of document.querySelectorAll("nav a")) {
    const current = link.hash === `#${view}`;
    byId(link.hash.slice(1)).hidden = !current;
    link.ariaCurrent = current ? "page" : null;
  }
  watchStatus(view === "status");
}

addEventListener("hashchange", showView);
showView();
startCompose();
restoreJobs();
