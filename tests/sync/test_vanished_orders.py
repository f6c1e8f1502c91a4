"""Orders that a source no longer gives, or gives to another client."""

import pytest

from tests.databases import on_sqlite
from tests.pages.running import App
from tests.workspaces import column, pick

pytestmark = pytest.mark.slow

ORDERS = """
    create table orders (
        order_id varchar(9), client_id varchar(9), order_date date, promised_date date,
        ship_date date, changed_at date);
    insert into orders values
        ('S1', 'X', '2026-03-01', '2026-03-03', '2026-03-02', '2026-03-02'),
        ('S2', 'X', '2026-03-05', '2026-03-07', '2026-03-09', '2026-03-09'),
        ('S3', 'X', '2026-03-10', '2026-03-12', null, '2026-03-10'),
        ('S4', 'X', '2026-03-11', '2026-03-13', '2026-03-13', '2026-03-20')"""
LINES = """
    create table items (order_id varchar(9), line_id int, units_ordered int, units_picked int);
    insert into items values ('S1', 1, 1, 1), ('S2', 1, 2, 1), ('S3', 1, 3, 0), ('S4', 1, 4, 4)"""
AS_GIVEN = {"S1": "on_time", "S2": "late", "S3": "overdue", "S4": "on_time"}
DELETED = ("--answer", "missing_orders=deleted")


def outcomes(workspace):
    workspace.refresh()
    return column(workspace.by_order(), "outcome")


def answer(workspace, given, source="wms"):
    done = workspace.run("source", "answer", source, given)
    assert done.returncode == 0, done.stderr


def questions(sync_state):
    return [question.name for question in sync_state.questions]


def test_deleted_and_renumbered_orders_leave_every_figure_once_that_is_answered(
    database, workspace
):
    database.run(f"{ORDERS}; {LINES}")
    database.source("select * from orders")
    database.source("select * from items", "--as", "order_lines", name="lines")
    workspace.add("order_id,event_ts,state\nS2,2026-03-06,Picked")
    database.run("""delete from orders where order_id = 'S2';
        update orders set order_id = 'S3-A' where order_id = 'S3';
        delete from items where order_id = 'S2'""")
    assert outcomes(workspace) == AS_GIVEN | {"S3": "unknown", "S3-A": "overdue"}
    assert workspace.checks() == {"orders_not_in_source": 1}
    assert [row["order_id"] for row in workspace.report("today")] == ["S3-A"]
    asked = {row["name"]: row["question"] for row in workspace.printed("source", "list")}
    assert "source answer wms missing_orders=deleted" in asked["wms"]
    assert not asked["lines"]

    answer(workspace, "missing_orders=deleted")
    assert outcomes(workspace) == {"S1": "on_time", "S3-A": "overdue", "S4": "on_time"}
    (note,) = workspace.gateway().check_results
    assert "2 orders: S2, S3. Their rows are taken as deleted." in note.message
    assert workspace.model("order_events") == []
    assert workspace.total("lines")["lines"] == 2


@on_sqlite
def test_a_deleted_order_is_back_when_the_query_gives_it_or_the_answer_changes(database, workspace):
    database.run(ORDERS)
    database.source("select * from orders where changed_at is not null", *DELETED)
    database.run("update orders set changed_at = null where order_id in ('S2', 'S3')")
    assert list(outcomes(workspace)) == ["S1", "S4"]
    database.run("update orders set changed_at = '2026-03-21' where order_id = 'S2'")
    assert list(outcomes(workspace)) == ["S1", "S2", "S4"]
    answer(workspace, "missing_orders=unchanged")
    assert (outcomes(workspace), workspace.checks()) == (AS_GIVEN, {})
    stored = len(workspace.log.imports())
    database.pull()
    assert len(workspace.log.imports()) == stored


@on_sqlite
def test_orders_that_fall_off_the_old_end_stay_and_deleted_ones_stay_deleted(database, workspace):
    database.run(ORDERS)
    database.source("select * from orders", *DELETED)
    database.run("delete from orders where order_id = 'S2'")
    database.pull()
    database.run("delete from orders where order_date < '2026-03-11'")
    assert outcomes(workspace) == {"S1": "on_time", "S3": "overdue", "S4": "on_time"}
    warning = workspace.gateway().check_results[-1]
    assert "no longer goes back to 1 open order: S3." in warning.message


@on_sqlite
def test_an_old_order_that_is_still_open_does_not_make_the_rest_missing(database, workspace):
    database.run(f"{ORDERS}; update orders set ship_date = null where order_id = 'S1'")
    database.source("select * from orders")
    database.run("delete from orders where order_id = 'S2'")
    assert questions(database.sync_state_after_pull()) == []


@on_sqlite
@pytest.mark.parametrize("choice", ["deleted", "finished"])
def test_an_empty_result_deletes_and_finishes_nothing_and_moves_no_now(database, workspace, choice):
    database.run(ORDERS)
    database.source("select * from orders", "--answer", f"missing_orders={choice}")
    now = workspace.refresh().now
    database.run("delete from orders")
    assert (outcomes(workspace), workspace.gateway().now) == (AS_GIVEN, now)
    assert "gives no rows" in workspace.gateway().check_results[0].message


def test_an_order_that_loses_its_only_line_stays_without_it(database, workspace):
    database.run(f"{ORDERS}; {LINES}")
    database.source("select * from orders")
    database.source("select * from items", "--as", "order_lines", name="lines")
    database.run("delete from items where order_id = 'S2'")
    assert questions(database.sync_state_after_pull("lines")) == ["missing_orders"]
    answer(workspace, "missing_orders=deleted", "lines")
    assert outcomes(workspace) == AS_GIVEN
    assert column(workspace.by_order(), "units") == {"S1": 1, "S2": None, "S3": 0, "S4": 4}


@on_sqlite
def test_an_order_that_moves_to_another_source_is_not_deleted(database, workspace):
    database.run(f"{ORDERS}; create table archive as select * from orders where order_id = 'S1'")
    database.source("select * from orders", *DELETED)
    database.source("select * from archive", name="archive")
    database.run("""insert into archive select * from orders where order_id = 'S2';
        delete from orders where order_id = 'S2'""")
    assert outcomes(workspace) == AS_GIVEN


@on_sqlite
def test_a_pull_for_changes_deletes_nothing_and_keeps_the_question(database, workspace):
    database.run(ORDERS)
    database.source("select * from orders", "--since-column", "changed_at")
    database.run("delete from orders where order_id = 'S2'")
    assert questions(database.sync_state_after_pull()) == []
    database.source("select * from orders", "--since-column", "changed_at")
    sync_state = database.sync_state_after_pull()
    assert (sync_state.rows, questions(sync_state)) == (1, ["missing_orders"])


def test_an_order_changes_hands_without_a_question(database, workspace):
    database.run(ORDERS)
    database.source("select * from orders")
    database.run("""update orders set client_id = 'Y' where order_id = 'S2';
        update orders set ship_date = '2026-03-12' where order_id = 'S3'""")
    assert outcomes(workspace) == AS_GIVEN | {"S3": "on_time"}
    assert (workspace.by_order()["S2"]["client_id"], workspace.checks()) == ("Y", {})


@on_sqlite
def test_a_question_about_one_order_lets_the_rest_of_the_pull_in(database, workspace):
    database.run(f"{ORDERS}; update orders set ship_date = null where order_id = 'S4'")
    database.source("select * from orders", "--since-column", "changed_at")
    database.run("""
        update orders set client_id = 'Y', order_date = '2026-03-21', changed_at = '2026-03-21'
        where order_id = 'S3';
        update orders set ship_date = '2026-03-13', changed_at = '2026-03-29'
        where order_id = 'S4'""")
    database.pull()
    assert outcomes(workspace) == AS_GIVEN | {"S3": "unknown"}
    assert (workspace.by_order()["S3"]["client_id"], workspace.checks()) == (
        "X",
        {"source_questions": 1},
    )
    assert "move or separate" in workspace.run("source", "answer", "wms", "other_client=no").stderr

    answer(workspace, "other_client=move")
    database.run("update orders set client_id = 'Z' where order_id = 'S3'")
    assert questions(database.sync_state_after_pull()) == ["other_client"]
    database.run("update orders set client_id = 'Y' where order_id = 'S3'")
    database.pull()
    answer(workspace, "other_client=move")
    workspace.refresh()
    assert pick(workspace.by_order()["S3"], "client_id", "outcome") == ("Y", "overdue")
    database.run("""
        update orders set client_id = 'Y', order_date = '2026-03-30', changed_at = '2026-03-30'
        where order_id = 'S2'""")
    assert questions(database.sync_state_after_pull()) == ["other_client"]


@on_sqlite
def test_a_source_does_not_take_an_order_from_another_clients_file(database, workspace):
    workspace.add("order_id,client_id,order_date\nS9,Z,2026-03-15")
    database.run(ORDERS)
    database.source("select * from orders")
    database.run(
        "insert into orders (order_id, client_id, order_date) values ('S9', 'X', '2026-03-15')"
    )
    assert questions(database.sync_state_after_pull()) == ["other_client"]
    assert ("S9", "Z") in workspace.merged("orders", "order_id, client_id")


@on_sqlite
def test_lines_of_a_number_that_two_clients_use_wait_alone(database, workspace):
    workspace.add("order_id,client_id\nS1,X\nS9,X")
    workspace.add("order_id,client_id\nS9,Y", answers={"other_client": "separate"})
    database.run(LINES)
    database.source("select * from items", "--as", "order_lines")
    database.run("insert into items values ('S9', 1, 9, 9), ('S5', 1, 5, 5)")
    assert questions(database.sync_state_after_pull()) == ["whose_orders"]
    assert workspace.merged("order_lines", "sum(units_ordered)") == [(15,)]


def test_a_file_cannot_say_that_orders_were_deleted(workspace):
    path = workspace.file("order_id,ship_date\nA,")
    assert "Only a source" in workspace.run("add", path, *DELETED).stderr


@on_sqlite
def test_finished_can_be_taken_back_and_a_paused_source_leaves_no_doubt(database, workspace):
    database.run(ORDERS)
    database.source("select * from orders")
    database.run("delete from orders where order_id = 'S3'")
    database.pull()
    workspace.run("source", "pause", "wms")
    assert outcomes(workspace)["S3"] == "overdue"
    workspace.run("source", "resume", "wms")
    for choice, outcome in [("finished", "late"), ("unchanged", "overdue"), ("finished", "late")]:
        answer(workspace, f"missing_orders={choice}")
        assert outcomes(workspace)["S3"] == outcome


@on_sqlite
def test_a_deleted_number_that_passes_to_another_client_counts_again(database, workspace):
    database.run(ORDERS)
    database.source("select * from orders", *DELETED)
    database.run("delete from orders where order_id = 'S3'")
    database.pull()
    workspace.add("order_id,client_id\nS3,Y", answers={"other_client": "move"})
    assert "S3" in outcomes(workspace)


@on_sqlite
def test_an_admin_answers_and_pauses_on_the_page_and_a_manager_only_reads(database, workspace):
    database.run(ORDERS)
    database.source("select * from orders")
    database.run("delete from orders where order_id = 'S2'")
    workspace.refresh()
    workspace.user("admin", "admin")
    workspace.user("manager", "manager")
    assert (
        "An admin can answer that here"
        in App(workspace, "manager", "data", tab="sources").everything
    )

    page = App(workspace, "admin", "data", tab="sources")
    page.widget("radio", "**What became of them?**").set_value("deleted")
    page.widget("button", "Answer and refresh").click()
    assert "are taken as deleted" in page.run().everything
    assert list(workspace.by_order()) == ["S1", "S3", "S4"]
    page.widget("button", "Pause").click()
    assert "Paused" in page.run().everything
