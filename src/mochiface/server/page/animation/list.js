// The rows for a list of marks or motions. A row is kept while it is edited, and so is its focus.
import { h } from "../lib/dom.js";
import { withoutUsual } from "../parts/editor.js";
import { iconButton } from "../parts/fields.js";
import { named } from "../parts/marks.js";
import { ignoreSecondClick } from "../parts/trash.js";

// `makeBody(change)` builds one item's controls, with a `show(item, path)`. `change` takes the
// changed fields and the name of their run. `onList` gets undefined for an empty list.
export function listEditor({ noun, usual, makeBody, onList }) {
  let items = [];
  const element = h("div.stack.parts");
  const set = (list, run) => onList(list.length ? list : undefined, run);

  function row(index) {
    const title = `${noun} ${index + 1}`;
    const body = makeBody((fields, run) =>
      set(
        items.with(index, withoutUsual({ ...items[index], ...fields }, usual)),
        run && `${title} ${run}`,
      ),
    );
    const remove = iconButton("trash", `Delete ${title.toLowerCase()}`, () => {
      ignoreSecondClick();
      set(items.toSpliced(index, 1));
    });
    const group = h(
      "div.part",
      { role: "group", "aria-label": title },
      h("div.row", h("h3.grow", title), remove),
      body,
    );
    return Object.assign(group, { body });
  }
  // `path` is the list's place in the file, by which the checker names its fields.
  function show(shown, path) {
    items = shown ?? [];
    while (element.children.length > items.length) element.lastChild.remove();
    for (const [index, item] of items.entries()) {
      const group = element.children[index] ?? element.appendChild(row(index));
      named(`${path}[${index}]`, group).body.show({ ...usual, ...item }, `${path}[${index}]`);
    }
  }
  function add(item) {
    set([...items, item]);
    element.lastChild.scrollIntoView({ block: "nearest" });
  }
  return Object.assign(element, { show, add });
}
