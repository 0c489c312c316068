"""Scripts that walk the dashboard's pages by their navigation, in any browser."""

ADDRESSES = """() => [...document.querySelectorAll("nav a[href^='#']")].map((link) => link.hash)"""
IS_SHOWN = """() => {
  const page = document.querySelector(".page:not([hidden])");
  const link = document.querySelector(`nav a[href='${location.hash}']`);
  return Boolean(link?.ariaCurrent && page?.dataset.name === location.hash.slice(1).split("/")[0]);
}"""
