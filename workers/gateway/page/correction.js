// A reader's verdicts on one article's headings. Each change is saved at once, in order.
import { jobPath, json } from "./api.js";

export class Correction {
  accepted = new Map(); // ui -> { ui, name, major }
  rejected = new Set();
  #path;
  #saving = Promise.resolve();

  constructor(result) {
    this.#path = jobPath(result.id, "/correction");
  }

  async load() {
    const stored = await json(this.#path);
    this.accepted = new Map(stored.accepted.map((heading) => [heading.ui, heading]));
    this.rejected = new Set(stored.rejected.map(({ ui }) => ui));
    return stored;
  }

  accept({ ui, name, major = false }) {
    this.rejected.delete(ui);
    this.accepted.set(ui, { ui, name, major });
  }

  reject({ ui }) {
    this.accepted.delete(ui);
    this.rejected.add(ui);
  }

  withdraw({ ui }) {
    this.accepted.delete(ui);
    this.rejected.delete(ui);
  }

  save() {
    const accepted = [...this.accepted.values()].map(({ ui, major }) => ({ ui, major }));
    const body = JSON.stringify({ accepted, rejected: [...this.rejected].map((ui) => ({ ui })) });
    const put = () => json(this.#path, { method: "PUT", headers: { "Content-Type": "application/json" }, body });
    this.#saving = this.#saving.then(put, put);
    return this.#saving;
  }
}
