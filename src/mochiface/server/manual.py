"""The manual, as pages under /manual/, so that the dashboard can link to it with no internet."""

import asyncio
import html
import re
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, HTMLResponse, Response

_PACKAGE = Path(__file__).parent.parent
# A wheel has its own copy, and a clone has the original.
_FOLDER = _PACKAGE / "docs" if (_PACKAGE / "docs").is_dir() else _PACKAGE.parent.parent / "docs"
_FIRST = "dashboard"

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · mochiface</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/styles/base.css">
<link rel="stylesheet" href="/styles/manual.css">
<header><a href="/">Back to the robot</a></header>
<main>{body}</main>
<nav aria-label="The manual"><h2>The manual</h2><ul>{links}</ul></nav>
</html>
"""


async def respond(name: str) -> Response:
    """`name` is a page, with or without its ".md", or the path of a picture in one."""
    return await asyncio.to_thread(_respond, name)


def _respond(name: str) -> Response:
    pages = {path.stem: path.read_text("utf-8") for path in sorted(_FOLDER.glob("*.md"))}
    if text := pages.get(name.removesuffix(".md") or _FIRST):
        links = (f'<li><a href="{stem}">{_title(each)}</a></li>' for stem, each in pages.items())
        return HTMLResponse(
            _PAGE.format(title=_title(text), body=_html(text), links="".join(links))
        )
    for path in _FOLDER.glob("images/**/*.*"):
        if path.relative_to(_FOLDER).as_posix() == name:
            return FileResponse(path)
    raise HTTPException(404)


def _title(text: str) -> str:
    return html.escape(text.partition("\n")[0].lstrip("# "))


def _html(text: str) -> str:
    markdown = MarkdownIt("commonmark").enable("table")
    tokens = markdown.parse(text)
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-"))
        for child in following.children or ():
            _unlink_source(child)
    body: str = markdown.renderer.render(tokens, markdown.options, {})
    return body


def _unlink_source(token: Token) -> None:
    """A link that leads out of the manual, as to an example, would find nothing here."""
    if token.type == "link_open" and str(token.attrGet("href")).startswith("../"):
        token.attrs = {"title": f"In the source: {str(token.attrGet('href')).removeprefix('../')}"}
