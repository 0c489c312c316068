// The robot's HTTP API. A refusal is thrown in the page's words, with its `problem`.
import { inWords } from "./problems.js";

export const refusal = (message, more) =>
  Object.assign(new Error(message), { isRefusal: true }, more);

let aheadMs = 0;
// The time by the robot's clock, which may be wrong on a board with no network.
export const robotNow = () => Date.now() + aheadMs;

export async function call(method, path, body) {
  let response;
  try {
    const content = body instanceof Blob || body === undefined ? body : JSON.stringify(body);
    response = await fetch(`/api/${path}`, { method, body: content });
  } catch {
    throw refusal("The robot did not answer. Is it still running?");
  }
  // The header is in whole seconds and a little old, so a small difference means nothing.
  const difference = Date.parse(response.headers.get("date")) - Date.now();
  aheadMs = Math.abs(difference) > 5000 ? difference : 0;
  const isJson = response.headers.get("content-type")?.includes("json");
  const answer = await (isJson ? response.json() : response.blob());
  if (response.ok) return answer;
  const problem = typeof answer.detail === "string" ? answer : null;
  throw refusal(problem ? inWords(problem) : `The robot failed with status ${response.status}.`, {
    problem,
    isConflict: response.status === 409,
    clashes: answer.clashes ?? [],
  });
}

export const get = (path) => call("GET", path);
export const post = (path, body = {}) => call("POST", path, body);

// Sends an event, and throws if the robot will not act on it.
export async function act(event, fields = {}) {
  const outcome = await post("events", { event, ...fields });
  if (!outcome.accepted && outcome.state === "error") {
    throw refusal("The robot has a fault, so it cannot do that. Press Reset first.");
  }
  if (!outcome.accepted) throw refusal(`The robot ignored that: ${outcome.reason}.`);
  return outcome;
}

const MOST_BYTES = 200_000_000;

// Takes [{path, file}], and gives the name by which other routes know them.
export async function upload(files, onProgress = () => {}) {
  if (files.reduce((sum, { file }) => sum + file.size, 0) > MOST_BYTES) {
    throw refusal("That is over the limit of 200 MB.");
  }
  const { upload } = await post("uploads");
  for (const [index, { path, file }] of files.entries()) {
    onProgress(index, files.length);
    await call(
      "PUT",
      `uploads/${upload}/${path.split("/").map(encodeURIComponent).join("/")}`,
      file,
    );
  }
  return upload;
}

export function download(href, name) {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
