"""What every rule does. In its SQL, `old` is the merged rows so far and `new` the import's."""

from dataclasses import dataclass

from etl.store import keys, merge_columns
from etl.store.records import Import
from warehouse.catalogue.datasets import Dataset

SAME_ORDER = "old.company_id = new.company_id and old.order_id = new.order_id"
COARSE_KEYS = ("order_id", "snapshot_date", "sale_date", "forecast_date")


@dataclass(frozen=True)
class Rule:
    dataset: Dataset

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        """The merged rows after `record`. The old ones came from the `earlier` imports."""
        raise NotImplementedError

    def unseen(self, old: str, new: str) -> str:
        """The new rows that change no old one."""
        return f"select new.* from ({new}) as new anti join ({old}) as old on {self._overlap()}"

    def vanished(self, old: str, new: str, record: Import) -> str:
        """Of the old rows of a pull's keys, those that go although no new row replaces them."""
        # With the sides swapped, it gives the old rows that match no new one.
        return self.unseen(old=new, new=old)

    def _overlap(self) -> str:
        return self._same_key()

    def related(self, old: str, new: str) -> str:
        """The old rows that an import could change: those of its orders, or of its days."""
        name = next((n for n in self.dataset.key if n in COARSE_KEYS), self.dataset.key[-1])
        old_key, new_key = (keys.compared(name, side) for side in ("old", "new"))
        return f"""select * from ({old}) as old
            semi join (select distinct {new_key} as shared from ({new}) as new) as new
            on {old_key} is not distinct from shared"""

    def _same_key(self, *without: str) -> str:
        fields = [name for name in merge_columns.fields(self.dataset) if name not in without]
        pairs = zip(*(keys.of(self.dataset, side, fields) for side in ("old", "new")), strict=True)
        return " and ".join(f"({old}) is not distinct from ({new})" for old, new in pairs)
