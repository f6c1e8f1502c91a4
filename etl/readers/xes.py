"""Event logs in XES: a row for each event, with the attributes of its trace beside its own.

Events and traces go into tables of their own and are joined afterwards, because a trace may be
long, and its attributes may come after its events.
"""

from contextlib import suppress
from pathlib import Path
from xml.parsers import expat

from etl.readers import cells, headers, limits
from etl.readers.growing_table import GrowingTable
from warehouse import sql
from workspace.errors import Refused

EVENT_NUMBER = "event number"
CHUNK_BYTES = 1 << 20
# What waits in memory is written out after so many chunks, however few rows it is.
CHUNKS_BETWEEN_FLUSHES = 16
# XML cannot hold these control characters, so no attribute has such a key.
TRACE, LINE, POSITION = "\x01trace", "\x01line", "\x01position"
# A log nests a few levels deep and has a few dozen names. The parser keeps both in memory.
MAX_DEPTH, MAX_NAMES = 100, 10_000
NUMBER_TAGS = ("int", "float")


def is_log(path: Path) -> bool:
    names: list[str] = []

    def stop_at(name: str, *_: object) -> None:
        names.append(name)
        raise StopIteration

    parser = expat.ParserCreate()
    parser.StartElementHandler = parser.StartDoctypeDeclHandler = stop_at
    with path.open("rb") as file, suppress(StopIteration, expat.error, ValueError, LookupError):
        parser.Parse(file.read(CHUNK_BYTES))
    return bool(names) and _without_prefix(names[0]) == "log"


def read(connection: sql.Connection, path: Path) -> cells.Cells:
    log = _Log(connection)
    log.parse(path)
    if not log.events.rows:
        raise Refused("The XES log has no events.")
    # Each column's name, and its source. The first columns of both tables are the reader's own.
    columns = [
        *((key, f"xes_events.c{place}") for place, key in enumerate(log.events.keys) if place > 2),
        *((key, f"xes_traces.c{place}") for place, key in enumerate(log.traces.keys) if place > 0),
        (EVENT_NUMBER, "xes_events.c2"),
    ]
    limits.check_columns(len(columns))
    selected = sql.listed(f"{source} as c{place}" for place, (_, source) in enumerate(columns))
    joined = f"""
        select {selected} from xes_events left join xes_traces using (c0)
        order by xes_events.rowid"""
    cells.store(connection, joined, len(columns))
    connection.execute("""
        create or replace table lines as select rowid as row_no, c1::bigint as line from xes_events;
        drop table xes_events;
        drop table xes_traces""")
    names = [name for name, _ in columns]
    header = headers.distinct_names(names)
    numeric = {each for each, name in zip(header, names, strict=True) if name not in log.text_keys}
    return cells.Cells(connection, header, number_lines=lambda: None, numeric=numeric)


def _without_prefix(name: str) -> str:
    return name.rpartition(":")[2]


class _Log:
    """Follows the parser through the file, and fills the two tables."""

    def __init__(self, connection: sql.Connection) -> None:
        self.events = GrowingTable(connection, "xes_events", [TRACE, LINE, POSITION])
        self.traces = GrowingTable(connection, "xes_traces", [TRACE])
        # The keys that somewhere hold more than a number.
        self.text_keys: set[str] = set()
        # For each open element its part: "log", "trace", "event", or None for any other.
        self._open: list[str | None] = []
        self._event: dict[str, str] = {}
        self._trace: dict[str, str] = {}
        self._events_in_trace = 0
        self._repeated_characters = 0
        self._names: dict[str, str] = {}
        self._parser = expat.ParserCreate(intern=self._names)
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype

    def parse(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                for count, chunk in enumerate(iter(lambda: file.read(CHUNK_BYTES), b""), start=1):
                    self._parser.Parse(chunk)
                    self._check_parser(file.tell())
                    if count % CHUNKS_BETWEEN_FLUSHES == 0:
                        self._flush()
            self._parser.Parse(b"", True)
        except expat.error as error:
            raise Refused(
                f"The XES log is damaged or cut short at line {error.lineno}. Export it again."
            ) from error
        self._flush()
        self._check_table()

    def _flush(self) -> None:
        self.events.flush()
        self.traces.flush()

    def _check_parser(self, bytes_given: int) -> None:
        # The parser holds back a tag until it has all of it.
        if bytes_given - self._parser.CurrentByteIndex > 4 * CHUNK_BYTES:
            raise limits.cell_too_long(self._parser.CurrentLineNumber)
        if len(self._names) > MAX_NAMES:
            raise self._not_a_log()
        self._check_table()

    def _check_table(self) -> None:
        rows = max(self.events.rows, self.traces.rows)
        limits.check_table(rows, len(self.events.keys) + len(self.traces.keys))

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = _without_prefix(name)
        parent = self._open[-1] if self._open else "document"
        part = None
        if (parent, tag) == ("document", "log"):
            part = "log"
        elif (parent, tag) == ("log", "trace"):
            part = "trace"
            self._trace = {TRACE: str(self.traces.rows)}
            self._events_in_trace = 0
        elif parent in ("log", "trace") and tag == "event":
            part = "event"
            self._start_event(is_in_trace=parent == "trace")
        elif parent == "event":
            self._take(self._event, "", tag, attributes)
        elif parent == "trace":
            self._take(self._trace, "case:", tag, attributes)
        elif len(self._open) > MAX_DEPTH:
            raise self._not_a_log()
        self._open.append(part)

    def _start_event(self, is_in_trace: bool) -> None:
        self._event = {LINE: str(self._parser.CurrentLineNumber)}
        if is_in_trace:
            self._events_in_trace += 1
            self._event[TRACE] = self._trace[TRACE]
            self._event[POSITION] = str(self._events_in_trace)

    def _take(self, row: dict[str, str], prefix: str, tag: str, attributes: dict[str, str]) -> None:
        # A list or a container has no value of its own.
        if "key" not in attributes or "value" not in attributes or tag in ("list", "container"):
            return
        key, value = prefix + attributes["key"], attributes["value"]
        if max(len(key), len(value)) > limits.MAX_CELL_CHARACTERS:
            raise limits.cell_too_long(self._parser.CurrentLineNumber)
        row[key] = value
        limits.check_columns(len(row))
        if tag not in NUMBER_TAGS:
            self.text_keys.add(key)

    def _end(self, _name: str) -> None:
        part = self._open.pop()
        if part == "event":
            self.events.add(self._event)
        elif part == "trace":
            self.traces.add(self._trace)
            # A trace's attributes go to each of its events, so a small file can be vast.
            self._repeated_characters += self._events_in_trace * sum(map(len, self._trace.values()))
            limits.check_unpacked(self._repeated_characters)

    def _refuse_doctype(self, *_: object) -> None:
        raise Refused(
            "The XES log has a DOCTYPE, which can define text that grows without bound. XES needs "
            "none: remove it, or export the log again."
        )

    def _not_a_log(self) -> Refused:
        return Refused(f"From line {self._parser.CurrentLineNumber} on, this is not an XES log.")
