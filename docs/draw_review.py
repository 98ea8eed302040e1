"""Draws the README's picture of a review: python docs/draw_review.py [BUDGET]"""

import sys
import tempfile
from pathlib import Path

import meeplesim as ms
from tests.browser import opened

PICTURE = Path(__file__).parent / "images" / "review.png"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "review.html"
        print(
            ms.review("cardcassonne", seed=1, budget=next(iter(sys.argv[1:]), None), report=report)
        )
        with opened(report, width=1280) as page:
            box = page.locator(".card").nth(4).bounding_box()  # the last of the second row
            clip = {"x": 0, "y": 0, "width": 1280, "height": box["y"] + box["height"] + 10}
            page.screenshot(path=PICTURE, clip=clip, full_page=True)
