import { byId } from "./dom.js";

const STORED = "medgist-api-key";
let asking = null;

export const currentKey = () => sessionStorage.getItem(STORED);

/** Resolves to whether the user gave a key. Requests that are refused together share one question. */
export function askForKey() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("key-dialog");
    byId("key-problem").textContent = currentKey() ? "The gateway refused that key." : "";
    byId("key").value = "";
    dialog.returnValue = "";
    dialog.onclose = () => {
      const given = dialog.returnValue === "use";
      if (given) sessionStorage.setItem(STORED, byId("key").value.trim());
      asking = null;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}
