"""A batch: a file on its way into the log."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from etl.intake import order_rows
from etl.intake.memory import Memory
from etl.intake.stages import Rows
from etl.problems import Question
from etl.questions import Answers
from etl.readers.fetched import Fetched
from etl.store import merge, merge_columns, status_words, watermarks
from etl.store.log import Log, Tables
from etl.store.merged_in_partitions import MergedInPartitions
from etl.store.merged_whole import MergedWhole
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue import datasets
from warehouse.catalogue.datasets import RETURNS, Dataset
from workspace.settings import Settings


@dataclass
class Batch:
    """A file's typed rows, with the log that they are reconciled against.

    The rows are in the table `typed`. The caller holds the data lock.
    """

    connection: sql.Connection
    log: Log
    config: Settings
    answers: Answers
    # Reconciling fills this in, and it is stored at the end.
    record: Import
    rows: Rows
    # Those of `typed`. Reconciling may add the client.
    fields: list[str]
    pull: Fetched | None = None
    # Whether nobody is there to answer a question.
    is_unattended: bool = False
    # The questions about some of a pull's orders. They do not stop the rest.
    open_questions: list[Question] = field(default_factory=list)
    # Whether the table `set_aside` has orders that wait for the answer to one.
    has_set_aside: bool = False
    # In words, the open orders that have fallen off the old end of a pull's query.
    left_behind: str | None = None
    # Whether the file was compared with stored values, and none of them stays in its place.
    retains_nothing: bool = False

    @property
    def dataset(self) -> Dataset:
        return datasets.get(self.record.dataset)

    @property
    def tables(self) -> Tables:
        tables = order_rows.tables(self.record, self.fields, self.rows.has_split_lines)
        if self.rows.return_fields:
            tables[RETURNS] = (self.rows.return_fields, "from typed_returns")
        elif RETURNS not in tables and self.pulls and RETURNS in self.pulls[-1].tables:
            # A pull that gives an order without its return takes that back.
            last = self.pulls[-1]
            tables[RETURNS] = (last.tables[RETURNS], f"{self.log.rows(last, RETURNS)} where false")
        return tables

    @property
    def typed_tables(self) -> list[str]:
        """The connection's tables that hold the rows: `typed`, and any returns among them."""
        return ["typed", "typed_returns"] if self.rows.return_fields else ["typed"]

    @cached_property
    def imports(self) -> list[Import]:
        """All stored imports, with any that this file corrects."""
        return self.log.imports()

    @property
    def others(self) -> list[Import]:
        """The imports of its direction that stay beside this one, in the order of merging."""
        staying = [
            each
            for each in self.imports
            if each.direction is self.record.direction
            and each.import_id not in self.record.replaces
        ]
        return sorted(staying, key=lambda each: each.position)

    @property
    def pulls(self) -> list[Import]:
        """The earlier pulls of the batch's source."""
        source = self.record.source
        return [each for each in self.others if each.source == source] if self.pull else []

    @cached_property
    def _layout_of(self) -> Mapping[int, int]:
        return self.log.layout_numbers_with(self.record)

    def of_its_layout(self, imports: list[Import]) -> list[Import]:
        own = self._layout_of[self.record.import_id]
        return [each for each in imports if self._layout_of[each.import_id] == own]

    def watermarks(self) -> watermarks.Watermarks:
        """How current the file is, and each stored import of its layout."""
        stored, zone = self.of_its_layout(self.others), self.config.zone
        return watermarks.of(
            self.connection, self.log, zone, self.record, self.tables, stored, self._layout_of
        )

    def holds(self, dataset: str) -> bool:
        """Whether anything of this dataset is stored."""
        return any(dataset in each.tables for each in self.others)

    def old(self, dataset: str) -> str:
        """SQL for a merged table without this file."""
        return self._merged(dataset).query(self.connection)

    def related(self, dataset: str) -> str:
        """SQL for the stored rows that this file could change."""
        merged = self._merged(dataset)
        if isinstance(merged, MergedInPartitions):
            old = merged.query(
                self.connection, merged.keys.partitions_with(self.connection, "from typed")
            )
        else:
            old = merged.query(self.connection)
        return merged.steps.rule.related(old, self.new(dataset))

    def _merged(self, dataset: str) -> MergedWhole | MergedInPartitions:
        zone, direction = self.config.zone, self.record.direction
        return merge.table(self.log, self.others, datasets.MERGED[dataset], zone, direction)

    def new(self, dataset: str) -> str:
        """SQL for this file's rows, with the columns of the merged table."""
        record = self.record.model_copy(update={"tables": order_rows.fields_of(self.tables)})
        return merge_columns.widened(datasets.MERGED[dataset], self.tables[dataset][1], record)

    def remembered(self, question: str, among: list[Import] | None = None) -> str | None:
        """The answer that was given for its layout, in all imports or `among` some."""
        memory = Memory(
            self.connection,
            self.log,
            self.config.zone,
            "from typed",
            self.fields,
            self.record.direction,
        )
        return memory.answer(question, self.of_its_layout(self.imports if among is None else among))

    def with_meanings(self, rows: str, record: Import) -> str:
        """SQL for an import's rows with what their status means, as `meaning`."""
        given = status_words.given_meaning(record.reading, "order_status")
        return status_words.with_meanings(rows, "order_status", given, self.config)
