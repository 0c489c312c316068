// The ask box, the question about models, their progress, and the microphone's light.
const $ = (id) => document.getElementById(id);

async function call(method, path, body = {}) {
  try {
    const response = await fetch(path, { method, body: JSON.stringify(body) });
    const answer = await response.json();
    return response.ok ? answer : { problem: answer.detail };
  } catch {
    return { problem: "The robot did not answer." };
  }
}

function progressOf({ name, state, problem, done_bytes, total_bytes }) {
  const item = document.createElement("li");
  item.textContent = `${name}: ${problem || state} `;
  if (state === "downloading" && total_bytes) {
    const bar = { value: done_bytes, max: total_bytes, ariaLabel: name };
    item.append(Object.assign(document.createElement("progress"), bar));
  }
  return item;
}

export function show({ consent, faculties, listening, microphone_open }) {
  $("brain").hidden = false;
  $("consent").hidden = !consent;
  $("consent-question").textContent = consent?.question ?? "";
  const unsettled = faculties.filter(({ state }) => !["ready", "off", "consent"].includes(state));
  $("models").replaceChildren(...unsettled.map(progressOf));
  $("listen").checked = listening;
  $("microphone").value = microphone_open ? "Microphone open" : "Microphone closed";
  $("microphone").classList.toggle("open", microphone_open);
}

$("agree").onclick = () => call("POST", "/api/brain/consent");
$("listen").onchange = () => call("PUT", "/api/brain/listening", { on: $("listen").checked });

let asked = 0;
$("ask").onsubmit = async (submit) => {
  submit.preventDefault();
  const input = submit.target.elements.text;
  const [text, number] = [input.value, ++asked];
  input.value = $("reply").value = "";
  const { reply, problem } = await call("POST", "/api/ask", { text });
  if (number !== asked) return;
  $("reply").value = [reply, problem].filter(Boolean).join(" ");
  if (!reply && problem) input.value ||= text;
};
