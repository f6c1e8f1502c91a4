"""What an assistant is told."""

import pytest

from tests.other_tools import assistant
from tests.other_tools.conftest import fill
from tests.workspaces import lines, pick
from warehouse import reports
from workspace import accounts


@pytest.fixture(scope="module")
def owner(made_once):
    with assistant.in_this_process(made_once("two_clients", fill)) as connected:
        yield connected


def test_four_tools_that_only_read_and_every_report(owner):
    tools = {tool.name: tool.annotations.read_only_hint for tool in owner.tools()}
    assert tools == dict.fromkeys(["list_reports", "report", "findings", "order"], True)
    listed = owner.ask("list_reports")
    takes = {each["name"]: each["takes"] for each in listed["reports"]}
    assert list(takes) == list(reports.REPORTS)
    assert (takes["otif"], takes["buy_list"]) == (["period", "direction"], ["budget"])
    assert {"carrier", "route", "supplier_id"} <= listed["dimensions"].keys()


def test_a_figure_comes_with_its_meaning_days_terms_and_age(owner):
    options = {"from": "2026-03-01", "by": ["client_id"], "where": ["carrier=DHL", "carrier==UPS"]}
    answer = owner.ask("report", name="otif", **options)
    assert [pick(row, "client_id", "orders", "on_time_pct") for row in answer["rows"]] == [
        ("A", 2, 50),
        ("B", 1, 100),
    ]
    assert answer["period"] == {"from": "2026-03-01", "to": "any date"}
    assert answer["columns"]["on_time_pct"].startswith("On time (percent): ")
    assert answer["terms"][0].startswith("Terms: ")
    assert answer["data"]["up_to"].startswith("2026-03-04")
    assert pick(answer["data"], "time_zone", "is_made_up_sample") == ("UTC", False)


def test_days_that_a_report_chooses_itself_are_named(owner):
    answer = owner.ask("report", name="otif_drivers", by=["carrier"])
    assert answer["period"] == {"from": "2025-12-05", "to": "2026-03-04"}
    assert answer["compared_with"] == {"from": "2025-09-06", "to": "2025-12-04"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"name": "otif", "client_id": "A"}, "has no argument client_id"),
        ({"name": "otif", "where": ["client=A"]}, "has no dimension client"),
        ({"name": "otif", "where": ["A"]}, "DIMENSION=VALUE"),
        ({"name": "otif", "from": "March"}, "valid date"),
        ({"name": "otif", "where": ["outcome=Late"]}, "Write it as late"),
        ({"name": "suppliers", "where": ["supplier_id=oakline"]}, "Write it as Oakline"),
        ({"name": "otif", "period": "30", "compare": "year"}, "compares no periods"),
        ({"name": "today", "period": "30"}, "takes no period"),
        ({"name": "service"}, "There is no report service"),
    ],
)
def test_what_would_be_ignored_is_refused(owner, arguments, said):
    assert said in owner.refusal("report", **arguments)


def test_an_order_by_its_number_as_somebody_types_it(owner):
    answer = owner.ask("order", order_id="A 2")
    assert answer["in_words"].startswith("Order a2 was late by 2 days.")
    assert pick(answer["order"]["rows"][0], "carrier", "order_value") == ("=UPS", 20)
    assert "like it: a1, a2, a3" in owner.refusal("order", order_id="a")
    assert "There is an inbound one" in owner.refusal("order", order_id="p1")
    assert "was late by 1 day" in owner.ask("order", order_id="p1", direction="inbound")["in_words"]


def test_findings_say_when_nothing_was_selected(owner):
    answer = owner.ask("findings", where=["carrier=DLH"])
    assert answer["findings"] == []
    assert "No order falls within" in answer["notes"][0]


def test_no_rows_for_a_value_that_the_data_lacks_are_not_taken_for_no_misses(owner):
    answer = owner.ask("report", name="orders", where=["outcome=late", "carrier=DLH"])
    assert answer["rows"] == []
    assert answer["notes"] == ["Nothing in the data has the carrier DLH. It has: =UPS, DHL."]


def test_findings_on_one_client_leave_out_everybodys_stock(sample_workspace):
    with assistant.in_this_process(sample_workspace) as owner:
        answers = [owner.ask("findings", where=where) for where in ([], ["client_id=C02"])]
    assert ["/stock?" in str(each["findings"]) for each in answers] == [True, False]


def test_a_long_list_is_refused_unless_its_first_rows_are_asked_for(workspace):
    rows = [(f"{n:03}", "x" * 600, "2026-03-02", "2026-03-02") for n in range(201)]
    workspace.add(lines("order_id,carrier,promised_date,ship_date", rows))
    workspace.add("order_id,company_id,promised_date\n000,other,2026-03-02")
    workspace.refresh()
    with assistant.in_this_process(workspace) as owner:
        assert "That is 202 rows" in owner.refusal("report", name="orders")
        answer = owner.ask("report", name="orders", limit=2)
        assert (len(answer["rows"]), answer["rows_left_out"]) == (2, 200)
        assert "characters" in owner.refusal("report", name="orders", limit=200)
        assert "company_id: default, other" in owner.refusal("order", order_id="000")
        assert "on time" in owner.ask("order", order_id="000", company_id="default")["in_words"]


@pytest.mark.slow
def test_the_command_follows_the_data_and_the_account_while_it_runs(two_clients):
    assert "no user" in two_clients.run("mcp", "--user", "nobody").stderr
    with assistant.through_the_command(two_clients, "--user", "client") as client:
        assert client.ask("report", name="otif")["rows"][0]["orders"] == 3
        assert "There is no outbound order b1." in client.refusal("order", order_id="b1")
        two_clients.add("order_id,client_id,promised_date\na4,A,2026-03-02")
        two_clients.refresh()
        assert client.ask("report", name="otif")["rows"][0]["orders"] == 4
        accounts.remove(two_clients.home, "client")
        assert "There is no user client" in client.refusal("report", name="otif")
