// Where the robot appears.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { known } from "../lib/store.js";
import { card, toggle } from "../parts/fields.js";
import { note, section } from "./form.js";

function bodiesControl(set) {
  const all = known.vocabulary.bodies;
  // One that is written with more than a name, such as serial:PORT, has no switch and stays.
  const others = () => known.settings.values.bodies.filter((body) => !all.includes(body));
  const change = () =>
    set([...all.filter((_, index) => switches[index].control.checked), ...others()]);
  const switches = all.map((body) => toggle(body, false, change));
  const show = (bodies) => {
    for (const [index, body] of all.entries())
      switches[index].show(bodies.length ? bodies.includes(body) : body === "browser");
  };
  const hint = h("small", "Where the robot appears. A change takes effect when it next starts.");
  return Object.assign(h("div.stack", h("div.bodies", switches), hint), { show });
}

export const bodies = () =>
  section(
    "Bodies",
    (bind) => bind("bodies", bodiesControl),
    async () => {
      const findings = await post("settings/test/bodies");
      return findings.map(({ verdict, subject, text, fix }) =>
        note(verdict, h("b", `${subject}: `), `${text} ${fix}`),
      );
    },
  );

export const spareScreen = () =>
  card(
    "A spare screen",
    h("p", "An old phone or tablet can be its face, speaker and microphone."),
    h("p", h("a", { href: "/face", target: "_blank" }, "Open the face alone")),
  );
