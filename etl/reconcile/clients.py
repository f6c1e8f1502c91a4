"""Keeps each client's orders its own where two clients use the same order numbers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from etl.problems import Action, Question, Remedy, refusal
from etl.questions import Unanswered
from etl.reconcile import changed_keys, corrections
from etl.reconcile.batch import Batch
from etl.store import missing_orders, saved_sources
from etl.store.import_stats import NO_ORDERS
from etl.store.order_keys import OF_ORDERS
from warehouse import sql
from warehouse.catalogue.datasets import BESIDE_ORDERS
from workspace.errors import Refused


class HeldBack(Refused):
    """The file must wait for another in the inbox."""


def reconcile(batch: Batch, contested: Mapping[str, str]) -> None:
    """Moves rows of `typed` to the company of their order.

    `contested` are the numbers that a waiting file may give to another client, each with that file.
    """
    if "order_id" not in batch.fields or not any(map(batch.holds, OF_ORDERS)):
        return
    import_config = batch.record.reading
    named = [f"select order_id from {table}" for table in batch.typed_tables]
    batch.connection.execute(f"""
        create or replace view stored_orders with (defer_binding) as
        select company_id, order_id, client_id, order_date from ({batch.old("orders")});
        create or replace view kept_apart as {_kept_apart(batch)};
        create or replace view named_orders as {" union all ".join(named)}""")
    if "client_id" in batch.fields:
        # A return or a charge finds its order by its client, and takes none from another.
        if batch.dataset.name in OF_ORDERS:
            _reconcile_other_clients(batch)
    elif "company_id" not in import_config.mapping.keys() | import_config.constants.keys():
        _reconcile_whose_orders(batch, contested)


def _separated(batch: Batch) -> str:
    alike = [each for each in batch.imports if each.direction is batch.record.direction]
    clients = {client for each in alike for client in each.separated_clients}
    return f"[{sql.listed(map(sql.literal, sorted(clients)))}]::varchar[]"


def _kept_apart(batch: Batch) -> str:
    """The orders in a client's own company. Their lines or history may have come first."""
    if not any(each.separated_clients for each in batch.imports):
        return f"select *, null::varchar as client_id from ({NO_ORDERS})"
    held = " union all ".join(
        f"select company_id, order_id from ({batch.old(name)})"
        for name in OF_ORDERS
        if name == "orders"
        or (batch.holds(name) and any(each.separated_clients for each in batch.others))
    )
    return f"""
        select distinct company_id, order_id, client_id
        from (from ({held}) where company_id <> 'default')
        inner join unnest({_separated(batch)}) as separated (client_id)
            on home_company(company_id, client_id) <> company_id"""


def _reconcile_other_clients(batch: Batch) -> None:
    connection = batch.connection
    connection.execute("""
        create or replace table routes as
        select distinct typed.company_id, typed.order_id, typed.client_id,
            kept_apart.company_id as to_company
        from typed inner join kept_apart using (order_id, client_id)
        where kept_apart.company_id = own_company(typed.company_id, typed.client_id);

        create or replace table clashes as
        select distinct company_id, order_id, typed.client_id, stored_orders.client_id as holder
        from typed inner join stored_orders using (company_id, order_id)
        anti join routes using (company_id, order_id)
        where typed.client_id <> stored_orders.client_id""")
    has_clashes = "select exists (from clashes)"
    if sql.value(connection, has_clashes):
        _accept_changes_of_hands(batch)
    with _waiting_if_pulled(batch, "from clashes"):
        if sql.value(connection, has_clashes) and _asks_to_separate(batch):
            connection.execute("""insert into routes
                select company_id, order_id, client_id, own_company(company_id, client_id)
                from clashes""")
    _follow_routes(batch)


def _accept_changes_of_hands(batch: Batch) -> None:
    """Takes the orders that have moved to another client out of `clashes`.

    An order has moved if its own source gives it another client and the same order day.
    """
    given = missing_orders.clients_given_by(batch.connection, batch.log, batch.pulls)
    if not given or "order_date" not in batch.fields:
        return
    batch.connection.execute(f"""delete from clashes where (company_id, order_id) in (
        select (company_id, order_id) from clashes
        semi join (select * rename (client_id as holder) from ({given}))
            using (company_id, order_id, holder)
        inner join typed using (company_id, order_id)
        inner join stored_orders using (company_id, order_id)
        group by company_id, order_id
        having min(local_day(typed.order_date)) = min(local_day(stored_orders.order_date)))""")


@contextmanager
def _waiting_if_pulled(batch: Batch, orders: str) -> Iterator[None]:
    """Turns a question in a refresh into one that holds back only these orders of a pull."""
    try:
        yield
    except Unanswered as unanswered:
        if not (batch.pull and batch.is_unattended and unanswered.problem.question):
            raise
        changed_keys.set_aside(batch, unanswered.problem.question, orders)


def _asks_to_separate(batch: Batch) -> bool:
    count, (_, order_id, client, holder), is_remembered = sql.row(
        batch.connection,
        f"""select count(*), min((is_remembered, order_id, client_id, holder)),
            bool_and(is_remembered)
        from (select *, list_contains({_separated(batch)}, client_id) as is_remembered
            from clashes)""",
    )
    days = _order_days(batch, order_id, client)
    more = f" In all, it gives {count:,} stored orders another client." if count > 1 else ""
    question = Question(
        "other_client",
        f"Order {order_id} is stored as {holder}'s, and {_subject(batch)} gives it to {client}."
        f"{days}{more}",
        "Are they the same orders?" if count > 1 else "Is it the same order?",
        {
            "separate": f"No, {client} uses the same numbers. Both clients keep their own orders, "
            f"and this is remembered for {client}.",
            "move": f"Yes, with a new owner. What is stored passes from {holder} to {client}, "
            "with its lines and history.",
        },
    )
    if batch.pull and batch.is_unattended and batch.answers.given(question.name) == "move":
        _insist_on_same_orders(batch, question)
    return batch.answers.to(question, "separate" if is_remembered else None) == "separate"


def _insist_on_same_orders(batch: Batch, question: Question) -> None:
    """Asks again unless the answer was given for just these orders.

    More orders may have changed their client between the answer and this pull.
    """
    sync_state = saved_sources.sync_states(batch.log.workspace)[str(batch.record.source)]
    if question not in sync_state.answered:
        raise Unanswered(question)


def _subject(batch: Batch) -> str:
    return "the query" if batch.pull else "this file"


def _order_days(batch: Batch, order_id: str, client: str) -> str:
    """Says when the stored order and the new one were placed.

    That is the evidence that a manager would look at first.
    """
    if "order_date" not in batch.fields:
        return ""
    stored, given = sql.row(
        batch.connection,
        """select strftime(min(local_day(stored_orders.order_date)), '%-d %b %Y'),
            strftime(min(local_day(typed.order_date)), '%-d %b %Y')
        from typed inner join stored_orders using (company_id, order_id)
        where order_id = ? and typed.client_id = ?""",
        [order_id, client],
    )
    if not (stored and given):
        return ""
    if stored == given:
        return f" Both were ordered on {given}."
    return f" The stored one was ordered on {stored}, and this one on {given}."


def _reconcile_whose_orders(batch: Batch, contested: Mapping[str, str]) -> None:
    connection, name = batch.connection, "whose_orders"
    client = batch.answers.given(name) or corrections.earlier_answer(batch, name)
    if not client and contested:
        _wait_for_other_file(connection, contested)
    question = _whose_orders(connection, client)
    if question:
        shared = "select 'default' as company_id, order_id from users where is_shared"
        with _waiting_if_pulled(batch, shared):
            client = batch.answers.to(question, client)
    if question is None or client is None:
        # No number is in doubt, but one may be known only in a client's own company.
        connection.execute("""
            create or replace table routes as
            select 'default' as company_id, order_id, min(client_id) as client_id,
                min(company_id) as to_company
            from kept_apart semi join named_orders using (order_id)
            where order_id not in (select order_id from stored_orders where company_id = 'default')
            group by order_id having count(*) = 1""")
        _follow_routes(batch)
        return
    if client not in question.choices:
        raise Refused(f"No stored order has the client {client}, so the numbers cannot be its.")
    # A number that is not yet the client's waits in its own company, where no other can get it.
    connection.execute(
        """create or replace table routes as
        with own as (from stored_orders where client_id = $client),
        usual as (select mode(company_id) as company_id from own)
        select 'default' as company_id, order_id, $client as client_id,
            coalesce(
                arg_min(own.company_id, (own.company_id <> 'default', own.company_id)),
                nullif(any_value(usual.company_id), 'default'),
                own_company('default', $client)) as to_company
        from (select distinct order_id from named_orders)
        left join own using (order_id) cross join usual
        group by order_id having to_company <> 'default'""",
        {"client": client},
    )
    _follow_routes(batch)
    add_client = f"add client_id varchar default {sql.literal(client)}"
    if "orders" in batch.tables or batch.dataset.name in BESIDE_ORDERS:
        connection.execute(f"alter table typed {add_client}")
        batch.fields = [*batch.fields, "client_id"]
    if fields := batch.rows.return_fields:
        connection.execute(f"alter table typed_returns {add_client}")
        batch.rows = replace(batch.rows, return_fields=[*fields, "client_id"])


def _wait_for_other_file(connection: sql.Connection, contested: Mapping[str, str]) -> None:
    query = "select min(order_id) from typed where order_id in (select unnest(?))"
    if order_id := sql.value(connection, query, [list(contested)]):
        raise HeldBack(
            f"It names no client and holds order {order_id}, which may be another client's in "
            f"{contested[order_id]}. It is taken after that file."
        )


def _whose_orders(connection: sql.Connection, named: str | None) -> Question | None:
    """Makes the question of whose orders the file means.

    There is none if no number is in doubt and the user has named no client.
    """
    several = "select min(company_id) <> max(company_id) from stored_orders"
    if not (named or sql.value(connection, several)):
        return None
    connection.execute("""
        create or replace table users as
        select order_id, client_id, count(*) over (partition by order_id) > 1 as is_shared
        from (
            select distinct order_id, client_id from stored_orders
            semi join named_orders using (order_id)
            where client_id is not null)""")
    example, users = sql.row(
        connection,
        """select min(order_id), list(client_id order by client_id) from users
        where order_id = (select min(order_id) from users where is_shared)""",
    )
    if not (named or example):
        return None
    total = sql.value(connection, "select count(distinct order_id) from named_orders")
    known = connection.execute(
        """select client_id, count(order_id) as orders
        from (from users union all by name
            select distinct client_id from stored_orders where client_id = $named)
        group by client_id having bool_or(is_shared) or client_id = $named
        order by orders desc, client_id""",
        {"named": named},
    ).fetchall()
    shared = f", and {' and '.join(users)} each have an order {example}" if example else ""
    return Question(
        "whose_orders",
        f"The file names no client{shared}.",
        "Whose orders does it mean?",
        {
            client: f"{client}'s. Of the file's {total:,} order numbers, {client} has {orders:,}."
            for client, orders in known
        },
    )


def _follow_routes(batch: Batch) -> None:
    connection = batch.connection
    taken = connection.execute("""
        select routes.order_id, to_company, stored_orders.client_id from routes
        inner join stored_orders on to_company = stored_orders.company_id
            and routes.order_id = stored_orders.order_id
        where routes.client_id <> stored_orders.client_id limit 1""").fetchall()
    if taken:
        order_id, company, holder = taken[0]
        raise refusal(
            f"Order {order_id} cannot be kept apart in the source system {company}, where "
            f"{holder} has that number too.",
            Remedy(Action.SET, "company_id", "to keep this file's orders apart"),
        )
    for table in batch.typed_tables:
        connection.execute(f"""
            update {table} as typed set company_id = to_company from routes
            where typed.company_id = routes.company_id and typed.order_id = routes.order_id""")
    batch.record.separated_clients = sql.value(
        connection,
        """select coalesce(list(distinct client_id order by client_id), []) from routes
        where to_company = own_company(company_id, client_id)""",
    )
