"""Sends work to the course's server, for `hand_in()` and `grader submit`."""

import ipaddress
import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qs, urlsplit

import requests
from jupyter_core.paths import jupyter_data_dir

from grader.errors import UsageError
from grader.files import whole
from grader.messages import current_language, tr

MAX_HAND_IN_BYTES = 50_000_000
SCORE_SECONDS = 30  # How long to wait for the score, which is on the student's page in any case.
_TIMEOUTS = (10, 120)  # To connect, and between two packets.


class NotHandedIn(UsageError):
    """The server gave no receipt."""


class LinkRefused(NotHandedIn):
    """The link is no link, or no longer works."""


class NeedsConsent(NotHandedIn):
    """New work would be late, or come after the feedback, and take the place of work that was not."""


@dataclass(frozen=True)
class Receipt:
    sentences: list[str]  # The receipt, the server's time and any lateness.
    score_path: str


@dataclass(frozen=True)
class CourseServer:
    address: str  # It ends with a slash.
    key: str = field(repr=False)

    @classmethod
    def of_link(cls, link: str) -> Self:
        try:
            parts = urlsplit(link.strip().strip("<>\"'"))
            (key,), _ = parse_qs(parts.query)["key"], parts.port
        except (KeyError, ValueError):
            key = ""
        if not (key.isascii() and key.isprintable() and key and parts.scheme in ("http", "https")):
            raise LinkRefused(tr("Nothing was handed in: that is not a whole link. Copy it again."))
        if not can_carry_a_link(parts.geturl()):
            raise LinkRefused(
                tr(
                    "Nothing was handed in: your link begins with http://, so others on the network could "
                    "read it. Ask your teacher for a link that begins with https://."
                )
            )
        return cls(f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/", key)

    @classmethod
    def of_hub(cls) -> Self | None:
        """On JupyterHub, the user's own token stands for a link."""
        address, token = os.environ.get("GRADER_SERVER"), os.environ.get("JUPYTERHUB_API_TOKEN")
        return cls(f"{address.rstrip('/')}/", token) if address and token else None

    def hand_in(self, files: Mapping[str, bytes], has_consent: bool = True) -> Receipt:
        """Send files by name, the notebook first. The same files sent twice count once."""
        if sum(map(len, files.values())) > MAX_HAND_IN_BYTES:
            raise NotHandedIn(too_large())
        try:
            form = {} if has_consent else {"ask_first": "1"}
            reply = self._ask(
                "POST", "api/hand-ins", data=form, files=[("work", file) for file in files.items()]
            )
            return Receipt(reply["sentences"], reply["score_path"])
        except (requests.RequestException, KeyError) as error:
            text = tr(
                "Nothing was handed in: no receipt came from the server at {address}. Check your connection "
                "and try again. The same work never counts twice.",
                address=self.address,
            )
            raise NotHandedIn(text) from error

    def score(self, receipt: Receipt, seconds: float = SCORE_SECONDS) -> list[str]:
        """Wait a little for the score on the public checks."""
        start = time.monotonic()
        with suppress(requests.RequestException, NotHandedIn, KeyboardInterrupt):
            while (waited := time.monotonic() - start) < seconds:
                if lines := self._ask("GET", receipt.score_path)["lines"]:
                    return lines
                time.sleep(max(0.2, waited / 4))  # Near a deadline, a whole class is asking.
        return [tr("Your work is handed in. Its score is not ready yet, and will appear on your page.")]

    def _ask(self, method: str, path: str, **more: Any) -> dict[str, Any]:
        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers["Authorization"] = f"Bearer {self.key}"
            return request

        with requests.Session() as session:
            session.trust_env = self.address.startswith("https:")  # A proxy could read plain HTTP.
            response = session.request(
                method,
                self.address + path,
                auth=sign,
                headers={"Accept-Language": current_language()},
                timeout=_TIMEOUTS,
                allow_redirects=False,
                **more,
            )
        if response.status_code == 413:  # A proxy may say so before the server can.
            raise NotHandedIn(too_large())
        reply = response.json()
        if response.status_code == 428:
            raise NeedsConsent(reply["problem"])
        if "problem" in reply:
            refusal = LinkRefused if response.status_code == 401 else NotHandedIn
            raise refusal(f"{tr('Nothing was handed in.')} {reply['problem']}")
        return reply


def too_large() -> str:
    return tr(
        "Nothing was handed in: the limit is {most} MB. Clear the largest outputs, and try again.",
        most=MAX_HAND_IN_BYTES // 1_000_000,
    )


def can_carry_a_link(address: str) -> bool:
    """Whether the address is encrypted, or on this very machine."""
    parts = urlsplit(address)
    with suppress(ValueError):
        return parts.scheme == "https" or ipaddress.ip_address(parts.hostname or "").is_loopback
    return parts.hostname == "localhost"


def kept_link(course: str) -> str:
    """The link that was kept for a course, named by its server's address or by its folder."""
    return _kept_links().get(course, "")


def keep_link(course: str, link: str) -> None:
    """Keep it with the user's settings: a notebook or its folder may be shared. An empty link forgets it."""
    links = _kept_links() | {course: link}
    with suppress(OSError), whole(_links_file()) as draft:  # Failing that, it is asked for again.
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(links), "utf-8")


def _kept_links() -> dict[str, str]:
    with suppress(OSError, ValueError):
        return json.loads(_links_file().read_bytes())
    return {}


def _links_file() -> Path:
    return Path(jupyter_data_dir()) / "grader-links.json"
