"""What was decided for earlier files. It holds only for the companies and clients of those."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from etl.store import merge
from etl.store.log import Log
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue import datasets
from workspace.directions import Direction

# A file that names no client is told by its orders, and this many rows are enough for that.
LOOKED_UP_ROWS = 100_000
# The file's ids are not yet spelled as they are stored.
IS_SAME_ORDER = """usual_spelling(new.company_id) = usual_spelling(old.company_id)
    and usual_spelling(new.order_id) = usual_spelling(old.order_id)"""


@dataclass(frozen=True)
class Memory:
    """Looks up the earlier imports of a new file's clients. Whoever uses it holds the data lock."""

    connection: sql.Connection
    log: Log
    zone: str
    # The new file's rows, of which only the ids are read, and the fields that they have.
    rows: str
    fields: Collection[str]
    direction: Direction

    def answer(self, question: str, imports: Sequence[Import]) -> str | None:
        """What was last answered for the file's clients, unless that differs between them."""
        answered = [record for record in imports if record.reading.answer_to(question)]
        found = self.latest(answered)
        choices = {record.reading.answer_to(question) for record in found}
        if len(choices) != 1:
            return None
        # A file that many clients share is written one way, also for a client that is new to it.
        has_new_client = sql.value(self.connection, "select count(*) from unmatched")
        if has_new_client and not any(map(self._holds_several, found)):
            return None
        return choices.pop()

    def latest(self, imports: Sequence[Import]) -> list[Import]:
        """For each of the file's clients, the latest of these imports that held it.

        The clients that none held are left in the table `unmatched`.
        """
        if not imports:
            return []
        own = self._owners(self.rows, self.fields)
        self.connection.execute(f"create or replace table unmatched as {own}")
        found = []
        for record in reversed(imports):
            delete = f"delete from unmatched where owner in ({self._owners_of(record)})"
            if sql.value(self.connection, delete):
                found.append(record)
            if not sql.value(self.connection, "select count(*) from unmatched"):
                break
        return found

    def orders_of_others(self) -> list[str]:
        """The file's order numbers that are stored for a client other than the one it names."""
        named = "new.client_id" if "client_id" in self.fields else "null"
        order_ids: list[str] | None = sql.value(
            self.connection,
            f"""select list(distinct old.order_id) from ({self.rows}) as new
            inner join ({self._stored_orders()}) as old on {IS_SAME_ORDER}
            where usual_spelling(old.client_id) <> coalesce(usual_spelling({named}), '')""",
        )
        return order_ids or []

    def _holds_several(self, record: Import) -> bool:
        query = f"select count(*) > 1 from ({self._owners_of(record)})"
        return bool(sql.value(self.connection, query))

    def _stored_orders(self) -> str:
        imports, orders = self.log.imports(), datasets.get("orders")
        merged = merge.table(self.log, imports, orders, self.zone, self.direction)
        return merged.query(self.connection)

    def _owners_of(self, record: Import) -> str:
        return self._owners(self.log.rows(record, record.table), record.tables[record.table])

    def _owners(self, rows: str, fields: Collection[str]) -> str:
        if "organization_id" in fields:
            return f"select distinct usual_spelling(organization_id) as owner from ({rows})"
        if "order_id" not in fields:
            return "select 'everyone' as owner"
        if "client_id" not in fields:
            rows = f"""
                select new.company_id, old.client_id
                from (from ({rows}) limit {LOOKED_UP_ROWS}) as new
                left join ({self._stored_orders()}) as old on {IS_SAME_ORDER}"""
        # Two clients' files have nothing in common because each has some orders without a client.
        return f"""
            select to_json([home_company(company_id, client_id), client_id])::varchar as owner
            from (
                select usual_spelling(company_id) as company_id,
                    usual_spelling(client_id) as client_id
                from (select distinct company_id, client_id from ({rows})))
            qualify client_id is not null or count(client_id) over () = 0"""
