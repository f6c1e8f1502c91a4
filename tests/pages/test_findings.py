import pytest

from benchmarks import alarms
from tests.pages.running import App


@pytest.mark.parametrize(
    "story",
    [
        "Packing at Leipzig has taken",
        "Transport by Bluelane has taken",
        "pass through Credit Hold miss",
        "TRAIL25",
        "orders through **Deal sites**",
        "from Ghent to Utrecht",
    ],
)
def test_the_overview_finds_what_happens_in_the_sample(sample_workspace, story):
    assert story in App(sample_workspace, "admin", "overview").text


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_where_nothing_happens_no_change_is_found(tmp_path, seed):
    assert alarms.found(tmp_path, seed) == []


def test_the_command_prints_what_the_overview_shows(sample_workspace):
    printed = sample_workspace.printed("findings")
    page = App(sample_workspace, "admin", "overview").text.replace("**", "")
    assert len(printed) > 7
    assert [row["text"] for row in printed if row["text"] not in page] == []


def test_a_finding_keeps_its_id_while_its_figures_change_and_is_limited_to_the_user(workspace):
    header = "order_id,client_id,order_date,promised_date,ship_date\n"
    workspace.add(header + "a,A,2026-03-01,2026-03-02,\nb,B,2026-03-09,2026-03-09,2026-03-09")
    workspace.user("b", "viewer", "B")
    workspace.refresh()
    assert workspace.printed("findings", "--where", "client_id=A")[0] == {
        "finding_id": "orders_to_chase",
        "kind": "to_do",
        "text": "To chase: 1 order overdue to ship, of any date.",
        "link": "/service-level?period=all&client_id=A&tab=orders&list=overdue",
    }
    workspace.add(header + "a2,A,2026-03-01,2026-03-02,")
    workspace.refresh()
    later = workspace.printed("findings", "--from", "2026-03-01")[0]
    assert (later["finding_id"], "2 orders" in later["text"]) == ("orders_to_chase", True)
    assert workspace.printed("findings", "--user", "b") == []
