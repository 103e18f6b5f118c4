"""What may be shown of the Markdown, HTML and pictures in a notebook that came from a student."""

import html
import re
import string
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import nh3
from mistune import escape_url
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments.token import STANDARD_TYPES

from grader.messages import tr
from grader.notebook.cells import LIVE
from grader.notebook.reading import part, text_of

MAX_MARKDOWN_CHARS = 30_000  # The parser is quadratic on some input. Longer text is shown as typed.
MAX_PICTURE_CHARS = 20_000_000  # In one cell, which may show one attachment any number of times.


PICTURE_TYPES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
TAGS = frozenset(
    re.findall(
        r"\w+",
        "a abbr b blockquote br caption center code dd del details div dl dt em figcaption figure font "
        "h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre s samp small span strong sub summary sup "
        "table tbody td tfoot th thead tr tt u ul var",
    )
)
ATTRIBUTES = {
    "a": {"href", "title"},
    "details": {"open"},
    "img": {"src", "alt", "title", "width", "height"},
    "ol": {"start"},
    "td": {"colspan", "rowspan", "style"},
    "th": {"colspan", "rowspan", "style"},
}

_BASE64, _SPACE = f"{string.ascii_letters}{string.digits}+/=".encode(), string.whitespace.encode()
_EMBEDDED = re.compile(rf"(data:(?:{'|'.join(map(re.escape, PICTURE_TYPES))});base64,)([A-Za-z0-9+/=]+)")
_NAME = r"[\w(-][\w .,()+=\u202f-]*"  # macOS puts a narrow space in the name of a screenshot.
_PICTURE_FILE = re.compile(rf"(\./)?({_NAME}/)*{_NAME}\.(png|jpe?g|gif|svg|webp)", re.IGNORECASE)
_LINK = re.compile(r"https?://|mailto:|#", re.IGNORECASE)
_NOT_A_TAG = re.compile(
    rf"""<(?!!--.*?-->|/?(?:{"|".join(sorted(TAGS))})"""
    r"""(?:\s+(?:open|[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'>]+)))*\s*/?>)""",
    re.IGNORECASE | re.DOTALL,
)


def cleaner(more: Mapping[str, set[str]] | None = None, styles: bool = True) -> nh3.Cleaner:
    """Keeps text formatting, tables, web links and local pictures, and `more` tags with their attributes."""
    more = more or {}
    attributes = {tag: ATTRIBUTES.get(tag, set()) | more.get(tag, set()) for tag in ("*", *ATTRIBUTES, *more)}
    return nh3.Cleaner(
        tags={*TAGS, *more},
        attributes={tag: names if styles else names - {"style"} for tag, names in attributes.items()},
        allowed_classes={"div": {"highlight"}, "span": {LIVE, *STANDARD_TYPES.values()}},
        filter_style_properties={"text-align"},
        url_schemes={"http", "https", "mailto", "data"},
        attribute_filter=_address,
        link_rel=None,
    )


def _address(_tag: str, attribute: str, value: str) -> str | None:
    # A picture is fetched without a click, so it may not name a host, or a path on the teacher's server.
    if attribute == "src":
        is_local = _EMBEDDED.fullmatch(value) or _PICTURE_FILE.fullmatch(unquote(value))
        return value if is_local else None
    return None if attribute == "href" and not _LINK.match(value) else value


def picture(bundle: Mapping[str, Any], svg_is_text: bool) -> tuple[str, str] | None:
    """The type and content of the best well-formed picture. An output holds SVG as text, not as base64."""
    for mime in PICTURE_TYPES:
        content = text_of(bundle.get(mime))
        if content and svg_is_text and mime == "image/svg+xml":
            return mime, content
        packed = content.encode().translate(None, _SPACE)
        if packed and not packed.translate(None, _BASE64):
            return mime, packed.decode()
    return None


def attachments_of(cell: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    pasted = part(cell, "attachments")
    found = {name: picture(part(pasted, name), svg_is_text=False) for name in pasted}
    return {name: dict([best]) for name, best in found.items() if best}


def missing_picture(address: str, is_too_large: bool = False) -> str:
    """What stands in the place of a picture that cannot be shown."""
    if address.startswith("attachment:"):
        text = tr("[Missing picture {name}: the notebook names this pasted picture but does not hold it.]")
    elif re.match(r"(https?:)?//", address, re.IGNORECASE):
        text = tr(
            "[Missing picture {name}: pictures on the web are not fetched; paste it into the cell instead.]"
        )
    elif not address:
        text = tr("[Missing picture: it is neither pasted into the cell nor a file beside the notebook.]")
    elif is_too_large:
        text = tr("[Missing picture {name}: it is too large to show here.]")
    else:
        text = tr(
            "[Missing picture {name}: this file was not handed in with the notebook; "
            "paste it into the cell instead.]"
        )
    return f"<em>{html.escape(text.format(name=unquote(address).removeprefix('attachment:')[:200]))}</em>"


def encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def our_metadata(cell: Mapping[str, Any]) -> Mapping[str, Any]:
    """Stock nbgrader passes on whatever a student put there."""
    return part(part(cell, "metadata"), "grader")


def is_added(cell: Mapping[str, Any]) -> bool:
    """Whether repair found it to be a cell of the student's own."""
    return bool(our_metadata(cell).get("added"))


def alt_texts(cell: Mapping[str, Any]) -> Iterator[str]:
    """The author's words for the figures that a cell draws, in order."""
    described = part(cell, "metadata").get("alt")
    return filter(None, map(text_of, described if isinstance(described, list) else [described]))


def typed_source(cell: Mapping[str, Any]) -> str:
    """The cell's text as it was before `sanitise` changed it."""
    return text_of(our_metadata(cell).get("typed") or cell.get("source"))


class Renderer(IPythonRenderer):
    """Formgrader's Markdown, except that HTML which the cleaner would drop is shown as it was typed."""

    def __init__(self, attachments: dict[str, dict[str, str]], anchors: bool = False) -> None:
        self.departs = False  # Whether Formgrader would have done otherwise.
        self._pictures: list[str] = []
        self._room = MAX_PICTURE_CHARS
        numbered = {
            name: {mime: self._set_aside(content) for mime, content in bundle.items()}
            for name, bundle in attachments.items()
        }
        super().__init__(escape=False, attachments=numbered, exclude_anchor_links=not anchors)

    def to_html(self, source: str) -> str:
        """Not yet cleaned. The parser sees a number in place of each embedded picture."""
        source = _EMBEDDED.sub(lambda found: found[1] + self._set_aside(found[2]), encodable(source))
        return _EMBEDDED.sub(lambda found: found[1] + self._put_back(found[2]), self._parsed(source))

    def _parsed(self, source: str) -> str:
        if len(source) <= MAX_MARKDOWN_CHARS:
            with suppress(RecursionError):
                return MarkdownWithMath(renderer=self).render(source)
        self.departs = True
        return f"<pre>{html.escape(source)}</pre>"

    def _set_aside(self, content: str) -> str:
        self._pictures.append(content)
        return f"{len(self._pictures) - 1}="

    def _put_back(self, number: str) -> str:
        index = number.removesuffix("=")
        known = index.isdigit() and len(index) < 9 and int(index) < len(self._pictures)
        content = self._pictures[int(index)] if known else number
        self._room -= len(content)
        self.departs |= self._room < 0
        return content if self._room >= 0 else ""

    def inline_html(self, html: str) -> str:
        shown = _NOT_A_TAG.sub("&lt;", html)
        for name, bundle in self.attachments.items():
            for mime, content in bundle.items():
                shown = shown.replace(f'"attachment:{name}"', f'"data:{mime};base64,{content}"')
        self.departs |= shown != html
        return shown

    def block_html(self, html: str) -> str:
        return self.inline_html(html) + "\n"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if url.startswith("attachment:"):
            names = {name: name for name in self.attachments} | {
                escape_url(name): name for name in self.attachments
            }
            name = names.get(url.removeprefix("attachment:"))
            self.departs |= url != f"attachment:{name}"  # Formgrader would answer with a server error.
            if name is not None:
                return super().image(text, f"attachment:{name}", title)
        elif _address("img", "src", url):
            return super().image(text, url, title)
        self.departs = True
        return missing_picture(url)
