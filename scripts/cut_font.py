"""Cuts the font for Chinese figures out of Noto Sans CJK, as Debian's fonts-noto-cjk has it.

python scripts/cut_font.py /usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTCollection

ROOT = Path(__file__).parents[1]


def main() -> None:
    (font,) = (
        face for face in TTCollection(sys.argv[1]) if face["name"].getDebugName(1) == "Noto Sans CJK SC"
    )
    # GB 2312's punctuation and its 3,755 common characters, so that a learner's own labels show too.
    rows = [0xA1, 0xA3, *range(0xB0, 0xD8)]
    common = "".join(
        bytes([row, cell]).decode("gb2312", "ignore") for row in rows for cell in range(0xA1, 0xFF)
    )
    ours = "".join(file.read_text("utf-8") for file in ROOT.glob("solutions/*/locale/zh.po"))
    cutter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=["*"]))
    cutter.populate(text=f"{common}{ours}−", unicodes=range(0x20, 0x100))
    cutter.subset(font)
    font.save(ROOT / "grader/locale/zh.otf")


if __name__ == "__main__":
    main()
