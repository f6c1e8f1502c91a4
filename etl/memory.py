"""What was settled for earlier files. It holds only for the companies and clients of those."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from etl.log import Log
from etl.merge import Merged
from etl.records import Import
from warehouse import datasets, sql

# A file that names no client is told by its orders, and this many rows are enough for that.
LOOKED_UP_ROWS = 100_000


@dataclass(frozen=True)
class Memory:
    connection: sql.Connection
    log: Log
    zone: str
    # The new file's rows, of which only the ids are read, and the fields that they have.
    rows: str
    fields: Collection[str]

    def answer(self, question: str, imports: Sequence[Import]) -> str | None:
        """What was last answered for the file's clients, unless that differs between them."""
        answered = [record for record in imports if record.reading.answer_to(question)]
        choices = {record.reading.answer_to(question) for record in self.latest(answered)}
        return choices.pop() if len(choices) == 1 else None

    def latest(self, imports: Sequence[Import]) -> list[Import]:
        """For each of the file's clients, the latest of these imports that held it."""
        if not imports:
            return []
        found = []
        with self.log.home.data_lock:
            self.connection.execute(
                f"create or replace table unsettled as {self._owners(self.rows, self.fields)}"
            )
            for record in reversed(imports):
                rows, fields = self.log.rows(record, record.dataset), record.tables[record.dataset]
                settle = f"delete from unsettled where owner in ({self._owners(rows, fields)})"
                if sql.value(self.connection, settle):
                    found.append(record)
                if not sql.value(self.connection, "select count(*) from unsettled"):
                    break
        return found

    def _owners(self, rows: str, fields: Collection[str]) -> str:
        if "organization_id" in fields:
            return f"select distinct organization_id as owner from ({rows})"
        if "order_id" not in fields:
            return "select 'everyone' as owner"
        if "client_id" not in fields:
            orders = Merged.of(self.log, self.log.imports(), datasets.get("orders"), self.zone)
            rows = f"""
                select company_id, client_id from (from ({rows}) limit {LOOKED_UP_ROWS})
                left join ({orders.query(self.connection)}) using (company_id, order_id)"""
        # Two clients' files have nothing in common because each has some orders without a client.
        return f"""
            select to_json([home_company(company_id, client_id), client_id])::varchar as owner
            from (select distinct company_id, client_id from ({rows}))
            qualify client_id is not null or count(client_id) over () = 0"""
