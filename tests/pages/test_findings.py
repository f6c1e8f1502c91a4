from datetime import date, timedelta

import pytest

from etl import sample
from tests.pages.running import App
from ui import findings
from ui.view import View
from warehouse.selection import Selection

ORDER_FILES = ("orders", "order_lines", "order_events")


@pytest.mark.parametrize(
    "story",
    [
        "Packing at Leipzig has taken",
        "Transport by Bluelane has taken",
        "pass through Credit Hold miss",
        "TRAIL25",
        "from Ghent to Utrecht",
    ],
)
def test_the_overview_finds_what_happens_in_the_sample(sample_desk, story):
    assert story in App(sample_desk, "admin", "overview").text


def test_where_nothing_happens_next_to_nothing_is_found(new_desk):
    alarmed = []
    for seed in range(20):
        desk = new_desk()
        today = date(2026, 1, 1) + timedelta(17 * seed)
        for path in sample.write(desk.folder, 6000, seed, today, is_eventful=False):
            if path.stem in ORDER_FILES:
                desk.add(path, path.stem)
        desk.refresh()
        view = View(
            desk.home,
            None,
            desk.gateway(),
            {},
            Selection(today - timedelta(90), today - timedelta(1)),
        )
        if [finding for finding in findings.top(view) if finding.kind != "to do"]:
            alarmed.append(seed)
    assert len(alarmed) <= 1, alarmed
