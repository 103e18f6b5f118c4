import codecs
import json

import nbformat
import pytest

from grader.jobs.samples.damage import UNREADABLE
from grader.jobs.samples.downloads import serialised
from grader.notebook.notes import Unreadable
from grader.notebook.reading import read_notebook
from tests.notebook.small_course import filled

WORK = filled(why="误差会相互抵消。")
SAVED = nbformat.writes(WORK)


def sources(notebook):
    return [(cell.cell_type, cell.source) for cell in notebook.cells]


@pytest.mark.parametrize(
    "data",
    [
        SAVED.encode(),
        codecs.BOM_UTF8 + SAVED.encode(),
        SAVED.encode("utf-16"),
        SAVED.replace("\n", "\r\n").replace("\\n", "\\r\\n").encode(),
        serialised(WORK),
        nbformat.writes(filled(why="误差会相互抵消。"), version=3).encode(),
    ],
    ids=["as Jupyter saves it", "byte-order mark", "UTF-16", "CRLF", "source as one string", "format 3"],
)
def test_every_way_of_saving_gives_the_same_cells(data):
    assert sources(read_notebook(data, "hw.ipynb")) == sources(WORK)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (UNREADABLE["truncated"](SAVED.encode()), "cut-off"),
        (UNREADABLE["empty"](SAVED.encode()), "is empty"),
        (UNREADABLE["conflict markers"](SAVED.encode()), "conflict markers"),
        (UNREADABLE["saved as a web page"](SAVED.encode()), "web page"),
        (UNREADABLE["printed as a PDF"](SAVED.encode()), "PDF"),
        (serialised(filled(mean="<<<<<<< local\na\n=======\nb\n>>>>>>> remote")), "conflict markers"),
        (b"import torch\n", "script"),
        (b'{"cells": []}', "no cells"),
        (b"[1, 2]", "not a notebook"),
        (b'{"cells": [1,, 2]}', "broken JSON at line 1"),
        (b"[" * 100_000, "nested too deeply"),
        (SAVED.encode("gbk"), "not UTF-8"),
        (json.dumps({"cells": [{}] * 2001}).encode(), "limit is 2,000"),
        (serialised(filled(mean="\n" * 100_000)), "limit is 100,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_file_is_refused_with_its_name_and_cause(data, cause):
    with pytest.raises(Unreadable, match=f"^hw.ipynb .*{cause}"):
        read_notebook(data, "hw.ipynb")


def test_file_cut_at_any_byte_is_called_cut_off():
    data = SAVED.encode()
    for length in range(1, len(data) - 1, 7):
        with pytest.raises(Unreadable, match="cut-off"):
            read_notebook(data[:length], "hw.ipynb")


def test_half_an_emoji_is_replaced_so_that_the_notebook_can_be_saved():
    notebook = read_notebook(b'{"cells": [{"cell_type": "markdown", "source": "a\\ud83d"}]}', "hw.ipynb")
    assert notebook.cells[0].source == "a\ufffd"
