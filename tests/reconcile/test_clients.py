"""One client's files leave another's orders and figures alone."""

from datetime import date, timedelta

import pytest
from pytest import approx

from etl.questions import Unanswered
from tests.pages.running import App
from tests.workspaces import at, column, lines, pick, refused

pytestmark = pytest.mark.slow

HISTORY = "order_id,event_ts,state,message\n"


def numbered(client, numbers, day="2026-03-02"):
    return lines("order_id,client_id,order_date", [(n, client, day) for n in numbers])


def orders_by_client(workspace):
    return {row["client_id"]: row["orders"] for row in workspace.report("otif", "client_id")}


def notes_seen_by(workspace, client):
    workspace.user(client, "viewer", client)
    return [pick(row, "order_id", "message") for row in workspace.report("audit_log", user=client)]


def test_one_order_with_another_client_is_asked_about_and_nothing_is_stored(workspace):
    workspace.add(numbered("ACME", [1001]))
    done = workspace.run("add", workspace.file(numbered("BETA", [1001], "2026-03-09")))
    assert done.returncode == 1
    assert "Order 1001 is stored as ACME's" in done.stderr
    assert "--answer other_client=move" in done.stderr
    assert "--answer other_client=separate" in done.stderr
    assert len(workspace.log.history()) == 1


@pytest.mark.parametrize(
    ("answer", "orders", "betas_notes"),
    [("separate", {"ACME": 1, "BETA": 1}, []), ("move", {"BETA": 1}, [("1001", "Owes us money")])],
)
def test_the_answer_decides_who_sees_the_history(workspace, answer, orders, betas_notes):
    workspace.add(numbered("ACME", [1001]))
    workspace.add(HISTORY + "1001,2026-03-02 10:00,Hold,Owes us money")
    path = workspace.file(numbered("BETA", [1001], "2026-03-09"))
    assert workspace.run("add", path, "--answer", f"other_client={answer}").returncode == 0
    workspace.refresh()
    assert (orders_by_client(workspace), notes_seen_by(workspace, "BETA")) == (orders, betas_notes)


def test_separate_moves_only_the_clashing_orders_and_is_remembered_for_that_client(workspace):
    workspace.add(numbered("ACME", range(1001, 1101)))
    workspace.add(numbered("BETA", range(901, 1001)))
    with refused("50 stored orders", Unanswered):
        workspace.add(numbered("BETA", range(901, 1051)))
    added = workspace.add(numbered("BETA", range(901, 1051)), answers={"other_client": "separate"})
    assert added.counts == {"orders": (50, 100)}
    workspace.refresh()
    assert [
        pick(row, "client_id", "company_id", "orders")
        for row in workspace.report("otif", "client_id", "company_id")
    ] == [("ACME", "default", 100), ("BETA", "BETA", 50), ("BETA", "default", 100)]

    assert workspace.add(numbered("BETA", range(1041, 1061))).counts == {"orders": (10, 10)}
    with pytest.raises(Unanswered):
        workspace.add(numbered("ACME", [901]))


def test_an_empty_client_cell_leaves_the_order_with_its_client(workspace):
    workspace.add(numbered("ACME", [1]))
    workspace.add(numbered(None, [1]))
    with pytest.raises(Unanswered):
        workspace.add(numbered("BETA", [1]))


def test_a_history_with_a_shared_number_is_asked_whose_it_is(workspace):
    workspace.add(numbered("ACME", [1, 2]))
    workspace.add(numbered("BETA", [1, 7]), answers={"other_client": "separate"})
    workspace.add(HISTORY + "2,2026-03-02 09:00,Hold,Only ACME has a 2 so far")
    betas = HISTORY + "\n".join(f"{n},2026-03-03 10:00,Hold,For BETA" for n in (1, 2, 7, 8))
    with refused(r"whose_orders=BETA.*\n.*whose_orders=ACME|ACME.*\n.*BETA", Unanswered):
        workspace.add(betas)
    with refused("No stored order has the client BETTA"):
        workspace.add(betas, answers={"whose_orders": "BETTA"})
    workspace.add(betas, answers={"whose_orders": "BETA"})
    workspace.add(numbered("ACME", [8]))
    workspace.add(numbered("BETA", [2, 8]))
    workspace.refresh()
    assert notes_seen_by(workspace, "ACME") == [("2", "Only ACME has a 2 so far")]
    assert sorted(notes_seen_by(workspace, "BETA")) == [(n, "For BETA") for n in "1278"]


def test_orders_without_a_client_column_go_to_the_client_that_is_named(workspace):
    workspace.add(numbered("ACME", [1]))
    workspace.add(numbered("BETA", [1]), constants={"company_id": "shop"})
    workspace.add("order_id,carrier\n1,DHL\n2,DHL", answers={"whose_orders": "BETA"})
    workspace.refresh()
    assert [
        pick(row, "company_id", "order_id", "client_id", "carrier")
        for row in workspace.model("orders_enriched")
    ] == [
        ("default", "1", "ACME", "unknown"),
        ("shop", "1", "BETA", "DHL"),
        ("shop", "2", "BETA", "DHL"),
    ]


@pytest.mark.parametrize("answer", ["other_client=keep", "colour=red"])
def test_an_answer_that_does_not_exist_is_refused(workspace, answer):
    done = workspace.run("add", workspace.file(numbered("A", [1])), "--answer", answer)
    assert (done.returncode, "other_client" in done.stderr, workspace.log.history()) == (
        1,
        True,
        [],
    )


def test_another_clients_in_full_column_does_not_turn_on_time_into_otif(workspace):
    rows = [(n, "A", "2026-03-02", "2026-03-05" if n == 0 else "2026-03-02") for n in range(25)]
    workspace.add(lines("order_id,client_id,promised_date,ship_date", rows))
    workspace.add(
        "order_id,client_id,promised_date,ship_date,is_in_full\nb,B,2026-03-02,2026-03-02,yes"
    )
    workspace.refresh()
    workspace.user("a", "viewer", "A")
    workspace.user("everyone")
    assert (
        "**96.0%** of 25 orders were on time, 1.0 points above"
        in App(workspace, "a", "service-level").text
    )
    whole = App(workspace, "everyone", "overview").text
    assert "**96.2%** of 26 orders were on time, 1.2 points above" in whole
    assert "OTIF is known for only 1 of them" in whole


def test_otif_covers_the_months_in_which_in_full_is_mostly_known(workspace):
    def order(name, month, day, in_full):
        return (name, f"2026-{month}-10", f"2026-{month}-{day}", in_full)

    workspace.add("order_id,promised_date,ship_date\njanuary late,2026-01-10,2026-01-11")
    rows = [order(n, "02", 10, "yes" if n == 0 else None) for n in range(3)]
    rows += [order("february late", "02", 11, "yes"), order("march late", "03", 11, "yes")]
    rows += [order("a", "04", 10, "yes"), order("b", "04", 10, None), order("c", "04", 11, None)]
    rows += [order("may late", "05", 11, None)]
    workspace.add(lines("order_id,promised_date,ship_date,is_in_full", rows))
    workspace.add(
        "order_id,client_id,promised_date,ship_date,is_in_full\nx,X,2026-01-10,2026-01-11,no"
    )
    workspace.refresh()
    by_month = [row["otif_pct"] for row in workspace.report("otif", "month", client_id="unknown")]
    assert by_month == [None, None, None, 50, 0]
    assert workspace.total("otif", client_id="X")["otif_pct"] == 0


DATED = "order_id,client_id,order_date,promised_date,ship_date\n"
EARLY = DATED + "a1,A,2026-03-01,2026-03-03,2026-03-03\na2,A,2026-03-02,2026-03-05,"


def test_a_later_export_of_another_client_makes_nothing_overdue(workspace):
    workspace.add(EARLY)
    workspace.add(DATED + "b1,B,2026-03-19,2026-03-20,2026-03-20\nb2,,2026-03-19,,")
    assert workspace.refresh().now == at("2026-03-20")
    assert pick(workspace.total("otif", client_id="A"), "on_time_pct", "pending") == (100, 1)
    (stale,) = workspace.gateway().check_results
    assert (stale.check, "client A (up to 2026-03-03)" in stale.message) == ("stale_client", True)

    workspace.user("a", "viewer", "A")
    workspace.user("everyone")
    own = App(workspace, "a", "service-level").text
    assert ("Data as of **3 Mar 2026**" in own, "20 Mar" in own) == (True, False)
    assert "Data as of **3 Mar 2026**" in App(workspace, "everyone", "overview", client_id="A").text
    assert "For some clients as of 3 Mar 2026" in App(workspace, "everyone", "overview").text


def test_a_quiet_client_in_a_shared_feed_keeps_up(workspace):
    workspace.add(EARLY + "\nb1,B,2026-03-01,,")
    workspace.add(DATED + "b2,B,2026-03-20,,\nc1,C,2026-03-19,,")
    workspace.add(DATED + "x,X,2026-04-20,,\ny,Y,2026-04-19,,", constants={"company_id": "other"})
    workspace.refresh()
    assert workspace.total("now", client_id="A")["latest_now"] == at("2026-03-20")
    assert workspace.by_order()["a2"]["outcome"] == "overdue"


def test_separated_orders_keep_up_with_their_clients_others(workspace):
    workspace.add(DATED + "1,A,2026-03-01,,")
    workspace.add(DATED + "1,B,2026-03-01,2026-03-04,", answers={"other_client": "separate"})
    workspace.add(DATED + "2,B,2026-03-20,,")
    workspace.refresh()
    assert workspace.total("otif", client_id="B")["overdue"] == 1


def test_a_file_that_brings_no_times_does_not_take_now_back(workspace):
    workspace.add("order_id,order_date,ship_date\nA,2026-03-01,")
    workspace.add("order_id,order_date,ship_date\nA,2026-03-01,2026-03-09")
    workspace.add("order_id,carrier\nA,DHL")
    assert workspace.refresh().now == at("2026-03-09")


def test_the_last_stage_is_the_clients_own(workspace):
    workspace.add(EARLY)
    workspace.add("order_id,client_id,order_date,delivered_date\nb,B,2026-03-01,\nc,B,2026-03-01,")
    workspace.add(HISTORY + "c,2026-03-02,Delivered,")
    workspace.refresh()
    assert sorted(row["order_id"] for row in workspace.report("waiting")) == ["a2", "b"]


def test_a_date_order_is_remembered_only_for_its_client(workspace):
    header = "order_id,client_id,order_date\n"
    workspace.add(header + "us1,US,03/25/2026")
    with refused("--answer date_order=dmy", Unanswered):
        workspace.add(header + "uk1,UK,03/04/2026")
    assert (
        workspace.run(
            "add", workspace.folder / "export.csv", "--answer", "date_order=dmy"
        ).returncode
        == 0
    )
    workspace.add(header + "us2,US,03/04/2026")
    workspace.add(header + "uk2,UK,03/04/2026")
    workspace.add(HISTORY + "us1,03/25/2026,Picked,")
    workspace.add(HISTORY + "us2,03/05/2026,Picked,")
    for doubtful in (HISTORY + "uk1,03/05/2026,Picked,", header + "x,US,03/04/2026\ny,UK,"):
        with pytest.raises(Unanswered):
            workspace.add(doubtful)
    workspace.refresh()
    months = {name: row["order_date"].month for name, row in workspace.by_order().items()}
    assert months == {"us1": 3, "us2": 3, "uk1": 4, "uk2": 4}


def test_two_clients_with_one_header_each_keep_their_mapping(workspace):
    header = "order_id,client_id,When\n"
    workspace.add(header + "a1,A,2026-03-02", mapping={"ship_date": ["When"]})
    workspace.add(header + "b1,B,2026-03-02", mapping={"promised_date": ["When"]})
    assert "ship_date" in workspace.add(header + "a2,A,2026-03-03").import_config.mapping
    assert "promised_date" in workspace.add(header + "b2,B,2026-03-03").import_config.mapping


@pytest.mark.parametrize("value_of", ["order_value", "line_value"])
def test_amounts_with_different_signs_in_two_files_are_two_currencies(workspace, value_of):
    workspace.add("order_id,carrier\nA,x\nB,x\nC,x")
    for order, amount in [("A", "$100"), ("B", "¥10000"), ("C", "7 €")]:
        dataset = "orders" if value_of == "order_value" else "order_lines"
        workspace.add(f"order_id,{value_of}\n{order},{amount}", dataset)
    workspace.refresh()
    revenue = {row["currency"]: row["revenue"] for row in workspace.report("revenue")}
    assert revenue == {"$": 100, "¥": 10000, "EUR": 7}


def march(extra_rows):
    """300 orders that take 48 hours, but for the 20 latest, which are still pending."""
    rows = []
    for n in range(300):
        ordered = date(2026, 3, 1) + timedelta(n // 10)
        shipped = ordered + timedelta(2) if n < 280 else None
        rows.append((n, ordered, ordered + timedelta(3), shipped))
    return lines("order_id,order_date,promised_date,ship_date", rows + extra_rows)


def test_outlier_dates_move_neither_now_nor_a_duration_until_they_are_corrected(workspace):
    outliers = [
        ("late", "2026-03-05", "2026-03-08", "2026-12-07"),
        ("early", "1926-03-05", "2026-03-08", "2026-03-07"),
        ("to come", "2026-03-05", "2026-03-08", "2126-03-07"),
    ]
    workspace.add(march(outliers))
    assert workspace.refresh().now == at("2026-03-30")
    assert pick(workspace.total("otif"), "pending", "overdue") == (20, 0)
    assert pick(workspace.total("cycle_time"), "shipped_orders", "mean_hrs") == (280, approx(48))
    assert workspace.total("stages")["total_hrs"] == approx(280 * 48)
    assert column(workspace.by_order(), "cycle_time_hrs")["early"] is None
    assert workspace.checks()["stray_dates"] == 3

    workspace.add(
        march([(name, "2026-03-05", "2026-03-08", "2026-03-07") for name, *_ in outliers])
    )
    assert (workspace.refresh().now, workspace.checks()) == (at("2026-03-30"), {})


def test_an_outlier_date_near_its_orders_other_times_stays_in_the_durations(workspace):
    workspace.add(march([("slow", "2026-03-05", "2026-03-08", "2026-06-05")]))
    assert workspace.refresh().now == at("2026-03-30")
    assert workspace.total("cycle_time")["shipped_orders"] == 281


def test_six_late_orders_are_no_outliers(workspace):
    workspace.add(march([(f"june {n}", "2026-06-05", None, None) for n in range(6)]))
    assert workspace.refresh().now == at("2026-06-05")


def test_a_corrected_date_takes_now_back_in_a_small_file_too(workspace):
    workspace.add(EARLY + "\na3,A,2026-03-01,,2026-12-01")
    assert workspace.refresh().now == at("2026-12-01")
    workspace.add(DATED + "a3,A,2026-03-01,,2026-03-02", answers={"behind": "undo"})
    assert workspace.refresh().now == at("2026-03-03")


def test_now_goes_only_by_times_that_still_count_for_their_order(workspace):
    dated = "order_id,client_id,order_date,order_status,status_date\n"
    workspace.add("order_id,client_id,order_date\nA1,begun,2026-03-03")
    workspace.add("order_id,client_id,order_date\nD1,cancelled,2026-03-01")
    workspace.add("order_id,state,event_ts,lifecycle\nA1,Picking,2026-03-20 10:00,start")
    workspace.add("order_id,line_id,ship_date\nD1,1,2026-03-20\nD1,2,2026-03-02", "order_lines")
    workspace.add("order_id,line_id,order_status\nD1,1,Cancelled", "order_lines")
    workspace.add(dated + "C1,invoiced,2026-03-01,Shipped,2026-03-20")
    workspace.add(dated + "C1,invoiced,2026-03-01,Invoiced,2026-03-05", answers={"behind": "undo"})
    workspace.refresh()
    assert {
        row["client_id"]: row["latest_now"] for row in workspace.report("now", "client_id")
    } == {"begun": at("2026-03-03"), "cancelled": at("2026-03-02"), "invoiced": at("2026-03-20")}


def test_a_client_that_never_shared_a_file_follows_no_shared_feed(workspace):
    workspace.add(EARLY)
    workspace.add(DATED + "b,B,2026-03-20,,\nc,C,2026-03-19,,")
    workspace.refresh()
    assert workspace.by_order()["a2"]["outcome"] == "pending"


def test_a_date_order_passes_to_a_new_client_only_in_a_file_that_clients_share(workspace):
    header = "order_id,client_id,order_date\n"
    workspace.add(header + "1,A,03/25/2026")
    with pytest.raises(Unanswered):
        workspace.add(header + "2,A,03/04/2026\n3,B,03/04/2026")
    workspace.add(header + "2,A,03/26/2026\n3,B,03/26/2026")
    assert (
        workspace.add(header + "4,B,04/03/2026\n5,C,04/03/2026").import_config.date_order == "mdy"
    )
