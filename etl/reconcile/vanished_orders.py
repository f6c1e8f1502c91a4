"""Finds the orders that a source has given and gives no longer, and asks what became of them."""

from collections.abc import Sequence

from etl.problems import Question, WarningKind
from etl.reconcile import open_lists
from etl.reconcile.batch import Batch
from etl.store import merge_columns, missing_orders
from etl.store.import_stats import NO_ORDERS
from etl.store.missing_orders import Fate
from warehouse import sql
from warehouse.catalogue.datasets import BESIDE_ORDERS, PROGRESS_TIMES, PROMISES
from workspace.plurals import counted

NAME = open_lists.NAME
FATES = {None: Fate.UNSURE, "deleted": Fate.DELETED, "unchanged": Fate.KEPT}
MOST_NAMED = 10
TITLE = "What became of them?"
FOR_ORDERS = {
    "deleted": "They were deleted or renumbered. They leave every figure, and so does any order "
    "that vanishes later. Do not choose this if finished orders are archived.",
    "finished": "The query leaves out some orders when they are done. Open ones stop waiting: "
    "late if they were already overdue, and otherwise not judged.",
    "unchanged": "They still count as they last stood, so open ones can become overdue.",
}
FOR_THEIR_ROWS = {
    "deleted": "The rows were deleted. They leave every figure, and so do any that vanish "
    "later. The orders themselves stay.",
    "unchanged": "The rows still count as they last stood.",
}


def find(batch: Batch, is_open_list: bool) -> None:
    """Makes the table `missing`, which is the source's new list. `typed` has the whole pull."""
    connection, answer = batch.connection, batch.answers.given(NAME)
    before = missing_orders.latest_list(batch.log, batch.pulls)
    connection.execute(f"create table missing as from ({before}) where false")
    # With `finished`, the model stg_unlisted_items sees to the orders that a pull lacks.
    if not batch.pulls or answer == "finished":
        return
    connection.execute(f"""create table vanished as
        select company_id, order_id, coalesce(is_missing, false) as was_missing
        from ({_no_longer_given(batch, before)})
        left join ({before}) using (company_id, order_id)""")
    if not sql.value(connection, "select exists (from vanished)"):
        return
    should_be_given = f"ordered_at > ({_first_finish(batch)})"
    if batch.dataset.name in BESIDE_ORDERS:
        should_be_given = f"(company_id, order_id) in ({_with_rows_in_period(batch)})"
    # An order stays missing when the query's window has moved past it.
    connection.execute(f"""create table sorted_out as
        with finished as materialized ({open_lists.finished_orders(batch)})
        select company_id, order_id,
            was_missing or coalesce({should_be_given}, false) as is_missing,
            (company_id, order_id) not in (select (company_id, order_id) from finished) as is_open
        from vanished left join ({_times(batch, "vanished")}) using (company_id, order_id)""")
    is_asked_about = f"is_open and {is_open_list and answer is None}"
    connection.execute(f"""insert into missing by name
        select company_id, order_id, is_missing, '{FATES[answer]}' as fate from sorted_out
        where is_missing or ({is_asked_about})""")
    _ask(batch, is_open_list and answer != "deleted")
    if batch.dataset.table == "orders" and answer != "unchanged":
        _warn_of_open_orders_left_behind(batch)


def _no_longer_given(batch: Batch, before: str) -> str:
    assert batch.pull
    # A pull for changes alone, or one with an unreadable number, can only bring orders back.
    is_whole = not (batch.pull.is_partial or open_lists.has_lost_orders(batch))
    known = f"select company_id, order_id from ({before})"
    if is_whole:
        known = missing_orders.given_by(batch.connection, batch.log, batch.pulls)
    given = "select company_id, order_id from typed"
    if batch.record.skipped_rows:
        given += " union all select company_id, order_id from skipped"
    # An order may be stored in its client's own company, which is named after the one given.
    is_same_company = """(given.company_id in ('default', known.company_id)
        or suffix(known.company_id, ' (' || given.company_id || ')'))"""
    return f"""select known.* from ({known}) as known
        anti join ({given}) as given on known.order_id = given.order_id and {is_same_company}
        anti join ({_missing_as_orders(batch)} union {_passed_on(batch)}) as gone
            on known.company_id = gone.company_id and known.order_id = gone.order_id"""


def _missing_as_orders(batch: Batch) -> str:
    """SQL for the orders that a source of orders has lost.

    A source of lines or events does not ask about them again.
    """
    if batch.dataset.table == "orders":
        return NO_ORDERS
    lists = missing_orders.MissingOrders(batch.connection, batch.log, batch.others)
    return " union ".join(lists.whole_orders(fate) for fate in (Fate.UNSURE, Fate.DELETED))


def _passed_on(batch: Batch) -> str:
    """SQL for the orders whose number now belongs to another client.

    They are no longer the source's to delete.
    """
    given = missing_orders.clients_given_by(batch.connection, batch.log, batch.pulls)
    if not given:
        return NO_ORDERS
    return f"""select company_id, order_id from ({batch.old("orders")})
        anti join ({given}) using (company_id, order_id, client_id)
        where client_id <> first_client_id"""


def _times(batch: Batch, orders: str) -> str:
    """When each of these orders was placed, and the latest time that is stored or pulled for it."""
    stored = [f"({batch.old(name)})" for name in ("orders", "order_lines", "order_events")]
    selects = []
    for rows in [*stored, "typed"]:
        columns = batch.connection.sql(f"from {rows}").columns
        happened = _instants([*PROGRESS_TIMES, "status_date", "event_ts"], columns)
        selects.append(f"""select company_id, order_id, least({happened}) as first_at,
            greatest({happened}) as last_at, least({_instants(PROMISES, columns)}) as promised_at
            from {rows} semi join (from {orders}) as chosen using (company_id, order_id)""")
    return f"""select company_id, order_id, max(last_at) as latest_at,
            coalesce(min(first_at), min(promised_at)) as ordered_at
        from ({" union all ".join(selects)}) group by company_id, order_id"""


def _instants(names: Sequence[str], columns: list[str]) -> str:
    given = [f"instant({name})" for name in names if name in columns]
    return sql.listed([*given, "null::timestamptz"])


def _first_finish(batch: Batch) -> str:
    """The earliest time at which an order that the pull still gives was over.

    However the query picks its period, it must also give every order that was placed after that.
    """
    finished = f"from finished union all {open_lists.finished_in_file(batch)}"
    return f"""select min(latest_at) from ({_times(batch, "typed")})
        semi join ({finished}) using (company_id, order_id)"""


def _with_rows_in_period(batch: Batch) -> str:
    """SQL for the orders of which the source gave a return or charge not too old for its query.

    The query may pick its period by either date of a return.
    """
    is_too_old = sql.any_of(
        f"local_day(stored.{name}) < (select min(local_day(typed.{name})) from typed)"
        for name in ("return_date", "processed_at", "charge_date")
        if name in batch.fields
    )
    return f"""select (company_id, order_id) from ({batch.old(batch.dataset.name)}) as stored
        where stored.batch = {sql.literal(merge_columns.batch(batch.record))}
            and {is_too_old} is not true and exists (from typed)"""


def _named(batch: Batch, orders: str, noun: str = "order") -> str | None:
    """Counts and names orders, as in `2 orders: S1, S2`, or gives None if there are none."""
    query = f"select count(*), min(order_id, {MOST_NAMED}) from ({orders})"
    count, first = sql.row(batch.connection, query)
    more = " and others" if count > MOST_NAMED else ""
    return f"{counted(count, noun)}: {', '.join(first)}{more}" if count else None


def _ask(batch: Batch, is_open_list: bool) -> None:
    orders, choices = _named(batch, "from missing"), FOR_ORDERS
    if not orders:
        return
    facts = f"The query no longer gives {orders}."
    if batch.dataset.table != "orders":
        facts = f"The query no longer gives any row for {orders}."
        choices = FOR_THEIR_ROWS
    elif is_open_list:
        choices = {name: effect for name, effect in choices.items() if name != "deleted"}
    question = Question(NAME, facts, TITLE, choices)
    if batch.answers.given(NAME):
        batch.answers.to(question)
    else:
        batch.open_questions.append(question)


def _warn_of_open_orders_left_behind(batch: Batch) -> None:
    left_behind = "from sorted_out anti join missing using (company_id, order_id) where is_open"
    if orders := _named(batch, left_behind, "open order"):
        batch.left_behind = (
            f"The query no longer goes back to {orders}. Such orders stay open and can be "
            "overdue. Let the query give every open order, or add a file that says what became "
            "of them, such as one with the day on which they were cancelled."
        )


def complete(batch: Batch) -> bool:
    """Adds the orders that wait for an answer to `missing`. True if the list has changed."""
    connection = batch.connection
    if batch.dataset.table == "orders" and batch.pulls and batch.has_set_aside:
        connection.execute(f"""insert into missing by name
            select distinct company_id, order_id, false as is_missing, '{Fate.UNSURE}' as fate
            from set_aside
            semi join ({missing_orders.given_by(batch.connection, batch.log, batch.pulls)})
                using (company_id, order_id)""")
    before = missing_orders.latest_list(batch.log, batch.pulls)
    differences = f"""(from missing except from ({before}))
        union (from ({before}) except from missing)"""
    if not sql.value(connection, f"select exists ({differences})"):
        return False
    newly_deleted = f"from (from missing except from ({before})) where fate = '{Fate.DELETED}'"
    if orders := _named(batch, newly_deleted):
        facts = f"The query no longer gives {orders}. Their rows are taken as deleted."
        batch.record.warn(WarningKind.CHANGES_STORED, facts)
    batch.record.missing_orders = sql.value(connection, "select count(*) from missing")
    return True
