// A page of cards that gives way to an editor, and comes back when that closes.
import { h } from "../lib/dom.js";

// The editor has `open` and `close`. It takes a step in the browser's history, so Back closes it.
export function overviewWith(makeEditor) {
  const overview = h("div.stack");
  // The page's address, while the editor is open.
  let hash = null;
  let wasOnStep = false;
  const isOnStep = () => history.state?.editorOf === hash;
  function takeStep() {
    wasOnStep = location.hash === hash;
    if (wasOnStep && !isOnStep()) history.pushState({ editorOf: hash }, "");
  }
  const editor = makeEditor(() => {
    if (isOnStep()) history.back();
    hash = null;
    overview.hidden = false;
    document.getElementById("pages").focus();
  });
  const edit = (...given) => {
    hash = location.hash;
    takeStep();
    overview.hidden = true;
    editor.open(...given);
  };
  addEventListener("popstate", async () => {
    try {
      if (wasOnStep && location.hash === hash && !isOnStep()) await editor.close();
    } finally {
      takeStep();
    }
  });
  return { overview, editor, edit };
}
