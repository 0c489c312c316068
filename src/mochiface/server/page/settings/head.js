// The card that sets the head's limits, centres and directions. The head goes to each as it is set.
import { get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { newestOnly } from "../lib/pacing.js";
import { known, listen, same } from "../lib/store.js";
import { slider, toggle } from "../parts/fields.js";
import { note, section } from "./form.js";

const AXES = {
  pan: { title: "Turning", ends: ["Left", "Right"], check: "It should now face your right." },
  tilt: { title: "Nodding", ends: ["Up", "Down"], check: "It should now look down." },
};
const PARTS = ["min", "centre", "max"];

function controls(bind, usual) {
  // Every limit as the card has it, saved or not.
  const limits = {};
  const setters = {};
  const hold = newestOnly((place) => post("head", { limits, ...place }));
  const control = (name, make, onChange) =>
    bind(`head.${name}`, (set) => {
      const element = make((value) => {
        setters[name](value);
        return onChange(value);
      });
      const show = element.show;
      element.show = (value) => {
        limits[name] = value ?? usual[name];
        show(limits[name]);
      };
      setters[name] = (value) => {
        element.show(value);
        set(value);
      };
      return element;
    });

  return Object.entries(AXES).map(([axis, { title, ends, check }]) => {
    const side = (index) => (index - 1) * (limits[`${axis}_reversed`] ? -1 : 1);
    const sliders = PARTS.map((part, index) => {
      const name = `${axis}_${part}`;
      const range = { min: -90, max: 90, usual: usual[name], step: 1 };
      const make = (change) => slider("", range, change, (degrees) => `${degrees}°`);
      return control(name, make, (degrees) => {
        // A slider pushes along any that it would pass.
        for (const [place, other] of PARTS.entries()) {
          const passes = (limits[`${axis}_${other}`] - degrees) * (place - index) < 0;
          if (passes) setters[`${axis}_${other}`](degrees);
        }
        return hold({ [axis]: side(index) });
      });
    });
    const hint = h("small", { role: "status" });
    const label = () => {
      for (const [index, each] of sliders.entries()) {
        each.querySelector("label").textContent = [ends[0], "Centre", ends[1]][side(index) + 1];
      }
    };
    const make = (change) => {
      const element = toggle("It goes the wrong way", false, change);
      const show = element.show;
      element.show = (value) => {
        show(value);
        label();
      };
      return element;
    };
    const reversed = control(`${axis}_reversed`, make, () => {
      hint.textContent = check;
      return hold({ [axis]: 0.5 });
    });
    return h("fieldset.stack", h("legend", title), sliders, reversed, hint);
  });
}

async function tour() {
  await post("head", { pan: -1, tilt: -1 });
  setTimeout(() => post("head", { pan: 1, tilt: 1 }), 2000);
  setTimeout(() => post("head"), 4000);
  return note("ok", "It looks up and to your left, and then down and to your right.");
}

// It is empty for a robot without the head body.
export function headCard() {
  const place = h("div");
  get("head").then(({ is_attached, usual }) => {
    if (!is_attached) return;
    const hint = h(
      "small",
      "Face the head. It goes to each place as you set it: stop before it strains.",
    );
    fill(
      place,
      section("Head", (bind) => [hint, controls(bind, usual)], tour),
    );
    // A head takes up saved limits only when it is asked to try some.
    const saved = () => Object.keys(usual).map((name) => known.settings.values[`head.${name}`]);
    let last = saved();
    listen("settings", () => {
      if (!same(last, saved())) post("head");
      last = saved();
    });
  });
  return place;
}
