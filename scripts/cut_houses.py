"""Cuts chapter 06's two tables from the Ames sales: python scripts/cut_houses.py ames.csv

With Debian's r-cran-modeldata (1.1.0), this writes that file:
Rscript -e 'write.csv(modeldata::ames, "ames.csv", row.names = FALSE)'
"""

import argparse
import csv
import random
from pathlib import Path

CHAPTER = Path(__file__).parents[1] / "solutions" / "06-your-own-model"
HANDED_OUT = 1600
NUMBERS = {
    "living_area": "Gr_Liv_Area",
    "basement_area": "Total_Bsmt_SF",
    "lot_area": "Lot_Area",
    "lot_frontage": "Lot_Frontage",
    "year_built": "Year_Built",
    "year_remodelled": "Year_Remod_Add",
    "bedrooms": "Bedroom_AbvGr",
    "bathrooms": "Full_Bath",
    "fireplaces": "Fireplaces",
    "garage_cars": "Garage_Cars",
    "price": "Sale_Price",
}
WORDS = {
    "neighbourhood": "Neighborhood",
    "building_type": "Bldg_Type",
    "foundation": "Foundation",
    "condition": "Overall_Cond",
    "central_air": "Central_Air",
}


def house(sale: dict[str, str]) -> dict[str, object]:
    row: dict[str, object] = {ours: round(float(sale[theirs])) for ours, theirs in NUMBERS.items()}
    row["lot_frontage"] = row["lot_frontage"] or ""  # The package has 0 where the records have no value.
    return row | {ours: sale[theirs] for ours, theirs in WORDS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ames", type=Path, help="the package's table, as CSV")
    with parser.parse_args().ames.open(encoding="utf-8", newline="") as file:
        # Forced sales, sales within a family and unfinished houses do not have market prices.
        houses = [house(sale) for sale in csv.DictReader(file) if sale["Sale_Condition"] == "Normal"]
    draw = random.Random(0).random  # Python promises the same numbers in every version for random() alone.
    houses.sort(key=lambda _: draw())
    for name, rows in [("houses.csv", houses[:HANDED_OUT]), ("private/sealed.csv", houses[HANDED_OUT:])]:
        with (CHAPTER / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, [*NUMBERS, *WORDS], lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
        print(f"Wrote {len(rows)} houses to {CHAPTER / name}")


if __name__ == "__main__":
    main()
