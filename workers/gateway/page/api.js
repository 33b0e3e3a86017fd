// Addresses are relative, so that the page also works under a proxy's path prefix.
import { askForKey, currentKey } from "./key.js";

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** Whether the same request may succeed a little later. */
  get passing() {
    return this.status === 0 || this.status >= 502;
  }
}

export async function request(path, init = {}) {
  for (;;) {
    const key = currentKey();
    const headers = { ...init.headers, ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(path, { ...init, headers }).catch(() => {
      throw new Refusal(0, "The gateway does not answer. Is it still running?");
    });
    if (response.ok) return response;
    if (response.status === 401 && (key !== currentKey() || (await askForKey()))) continue;
    const body = await response.json().catch(() => null);
    throw new Refusal(response.status, body?.error?.message ?? `The gateway answered ${response.status}.`);
  }
}

export const json = async (path, init) => (await request(path, init)).json();

/** The objects of a JSON Lines answer, as they arrive. Leaving the loop ends the download. */
export async function* jsonLines(path) {
  const reader = (await request(path)).body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const line of lines) yield JSON.parse(line);
    }
  } finally {
    reader.cancel();
  }
}

export const jobPath = (id, part = "") => `v1/jobs/${encodeURIComponent(id)}${part}`;

export const submit = (body, query) => json(`v1/jobs?${new URLSearchParams(query)}`, { method: "POST", body });

export async function resultOf(id) {
  for (;;) {
    const response = await request(jobPath(id, "/result?wait=20"));
    if (response.status === 200) return response.json();
  }
}

let contract;

/** The gateway's own lists of methods and stages. */
export async function choices() {
  contract ??= await json("openapi.json");
  const method = contract.paths["/v1/jobs"].post.parameters.find(({ name }) => name === "method");
  return { methods: method.schema.enum, stages: contract.components.schemas.Stage.enum };
}
