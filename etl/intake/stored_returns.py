"""Moves the returns that formats 1 and 2 stored among orders and lines to a table of their own."""

from etl.intake import order_rows, row_type_words
from etl.problems import WarningKind
from etl.store import returns_among_orders
from etl.store.log import Log, Tables
from etl.store.records import FORMER_ROWS, Import
from warehouse import sql
from warehouse.catalogue.datasets import RETURNS
from workspace import settings
from workspace.plurals import counted

ORDERS, LINES = "orders", "order_lines"


def set_apart(log: Log) -> None:
    """Sorts out each old import of an undamaged log once. Each changes by one rename."""
    if not any(map(_is_due, log.imports())):
        return
    with log.workspace.data_lock, sql.workbench() as (connection, _):
        due = list(filter(_is_due, log.imports()))
        returned, sources = {}, set()
        for record in due:
            rows = _returned_rows(connection, log.tables(record))
            # A later pull that lacks a return takes it back.
            if record.source in sources or sql.value(connection, f"select exists ({rows})"):
                returned[record.import_id] = rows
                sources |= {record.source} - {None}
        # Newest first, so that none changes while a later one still builds on it.
        for record in reversed(due):
            if record.import_id in returned:
                tables = _sorted_out(log, record, returned[record.import_id])
            elif any(each.import_id in returned for each in log.chain(record)):
                tables = log.tables(record)
            else:
                tables = {}
            _rewrite(connection, log, record, tables, returned.get(record.import_id))


def _is_due(record: Import) -> bool:
    is_of_orders = record.dataset in (ORDERS, LINES)
    return record.version < 3 and is_of_orders and not record.has_returns_apart


def _rewrite(
    connection: sql.Connection, log: Log, record: Import, tables: Tables, returned: str | None
) -> None:
    """Marks an import as sorted out and, if there are any, gives it these tables.

    A return has fewer fields than the row that it was, so the `returned` rows are kept whole too.
    """
    revised = record.revised(has_returns_apart=True)
    if tables:
        revised = revised.revised(
            revision=record.revision + 1, builds_on=None, tables=order_rows.fields_of(tables)
        )
    with log.workspace.scratch() as draft:
        for name, (_, rows) in tables.items():
            sql.write_parquet(connection, rows, draft / revised.file_of(name))
        if returned and (count := sql.value(connection, f"select count(*) from ({returned})")):
            revised.former_rows = count
            facts = f"Since the upgrade, these are returns and not orders: {counted(count, 'row')}."
            revised.warn(WarningKind.HOW_READ, facts)
            sql.write_parquet(connection, returned, draft / revised.file_of(FORMER_ROWS))
        log.revise(revised, draft)


def _as_in_the_file(tables: Tables) -> tuple[list[str], str]:
    """The fields and SQL of an import's rows, with each line's order beside it."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    (of_order, orders), (of_line, lines) = tables[ORDERS], tables[LINES]
    added = [name for name in of_order if name not in of_line]
    columns = sql.listed(["lines.*", *(f"orders.{name}" for name in added)])
    return (
        [*of_line, *added],
        f"""select {columns} from ({lines}) as lines
        inner join ({orders}) as orders using (company_id, order_id)""",
    )


def _returned_rows(connection: sql.Connection, tables: Tables) -> str:
    """SQL for the rows that are negative, or whose order type is a usual word for a return."""
    fields, rows = _as_in_the_file(tables)
    conditions = [returns_among_orders.is_negative(fields)]
    if "order_type" in fields:
        query = f"select list(distinct order_type) from ({rows}) where order_type is not null"
        meanings = row_type_words.usual_meanings(sql.value(connection, query) or [], ORDERS)
        words = [word for word in meanings if meanings[word] == row_type_words.RETURN]
        conditions += [f"order_type = {sql.literal(word)}" for word in words]
    return f"from ({rows}) where {sql.any_of(conditions)}"


def _sorted_out(log: Log, record: Import, returned: str) -> Tables:
    """The import's tables without these rows, and the rows as returns."""
    tables = log.tables(record)
    fields, _ = _as_in_the_file(tables)
    of_rows = LINES if LINES in tables else ORDERS
    staying = f"from ({tables[of_rows][1]}) anti join ({returned}) using (row_no)"
    tables[of_rows] = (tables[of_rows][0], staying)
    if len(tables) > 1:
        of_order, orders = tables[ORDERS]
        tables[ORDERS] = (
            of_order,
            f"from ({orders}) semi join ({staying}) using (company_id, order_id)",
        )
        returned = _without_what_is_the_orders(returned, fields, staying)
    config = settings.load(log.workspace)
    own = returns_among_orders.as_returns(returned, fields, record.reading, config)
    return tables | {RETURNS: own}


def _without_what_is_the_orders(returned: str, fields: list[str], staying: str) -> str:
    """Empties the date and value that a return line only has from the order that it is on."""
    has_sales = f"(company_id, order_id) in (select (company_id, order_id) from ({staying}))"
    is_the_orders = dict.fromkeys(returns_among_orders.DATES, has_sales)
    is_negative = returns_among_orders.is_negative(fields)
    is_the_orders["order_value"] = f"{has_sales} or (order_value > 0 and {is_negative})"
    emptied = sql.listed(
        f"if({condition}, null, {name}) as {name}"
        for name, condition in is_the_orders.items()
        if name in fields
    )
    return f"select * replace ({emptied}) from ({returned})" if emptied else returned
