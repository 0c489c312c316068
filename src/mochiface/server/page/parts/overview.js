// A page of cards that gives way to an editor, and comes back when that closes.
import { h } from "../lib/dom.js";

export function overviewWith(makeEditor) {
  const overview = h("div.stack");
  const editor = makeEditor(() => {
    overview.hidden = false;
    document.getElementById("pages").focus();
  });
  const edit = (draft) => {
    overview.hidden = true;
    editor.open(draft);
  };
  return { overview, editor, edit };
}
