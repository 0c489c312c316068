// What a phone's layout needs beyond styles.
const phone = matchMedia("(max-width: 50rem)");

// The Tab key follows the document, so what is at the foot of a phone's screen is moved there.
export function moveOnPhone(element, place) {
  const [parent, before] = [element.parentElement, element.nextSibling];
  const arrange = () => (phone.matches ? place(element) : parent.insertBefore(element, before));
  phone.addEventListener("change", arrange);
  if (phone.matches) arrange();
}

// Keeps the box that is being typed in from behind the face above and the tabs below.
export function keepFocusInView(top, main, tabs) {
  function check() {
    const isStuck = getComputedStyle(top).position === "sticky";
    const height = phone.matches ? `${isStuck ? top.offsetHeight : 0}px` : "";
    document.documentElement.style.setProperty("--ceiling", height);
    const box = document.activeElement;
    if (!phone.matches || !box?.matches("input, textarea, select")) return;
    const [{ top: from, bottom }, floor] = [box, tabs].map((each) => each.getBoundingClientRect());
    if (bottom > floor.top && from < floor.bottom + 200) box.scrollIntoView({ block: "nearest" });
  }
  const observer = new ResizeObserver(check);
  for (const element of [top, main]) observer.observe(element);
  addEventListener("focusin", check);
  visualViewport.addEventListener("resize", check);
}
