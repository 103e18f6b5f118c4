"""Zips and wheels. The same files give the same bytes."""

import base64
import csv
import hashlib
import io
import stat
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.files import digest_of, write_whole


@dataclass(frozen=True)
class Project:
    name: str
    version: str
    python: str
    dependencies: Sequence[str]
    scripts: Mapping[str, str]
    licence: bytes


def write_zip(file: Path, files: Mapping[str, bytes]) -> None:
    write_whole(file, _zipped(files))


def wheel(project: Project, files: Mapping[str, bytes]) -> tuple[str, bytes]:
    """Its file name and its bytes. The version ends in a digest, or pip would keep an earlier week's."""
    version = f"{project.version}+c{digest_of(files)[:7]}"
    stem = f"{project.name.replace('-', '_')}-{version}"
    described = {
        "METADATA": [
            *("Metadata-Version: 2.1", f"Name: {project.name}", f"Version: {version}"),
            f"Requires-Python: {project.python}",
            *(f"Requires-Dist: {each}" for each in project.dependencies),
        ],
        "WHEEL": ["Wheel-Version: 1.0", "Generator: grader", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": ["[console_scripts]", *map(" = ".join, project.scripts.items())],
    }
    info = f"{stem}.dist-info"
    members = {**files, f"{info}/LICENSE": project.licence}
    members |= {f"{info}/{name}": "\n".join([*lines, ""]).encode() for name, lines in described.items()}
    record = io.StringIO()
    rows = [(name, f"sha256={_digest(data)}", len(data)) for name, data in sorted(members.items())]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{info}/RECORD", "", "")])
    return f"{stem}-py3-none-any.whl", _zipped({**members, f"{info}/RECORD": record.getvalue().encode()})


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """A script is executable, wherever the zip is made."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the permissions are not read.
            entry.external_attr = (stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
