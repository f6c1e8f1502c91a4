"""The secret that customers are hashed with, and starting again without it."""

import hashlib

from etl.problems import Action, Remedy, refusal
from etl.store import damage, merged_files, saved_sources
from etl.store.log import Log
from warehouse.catalogue.datasets import CUSTOMER
from workspace.errors import Refused

NAME = "customers"
# The sample's customers are made up, and it must load whatever has become of the real secret.
OF_THE_SAMPLE = "sample"


def get(log: Log) -> str:
    """Returns the secret of the stored customers, or a new one if there are none."""
    if log.is_sample:
        return OF_THE_SAMPLE
    if fault := what_is_wrong(log):
        raise refusal(
            f"The secret {log.workspace.secret_path(NAME)} {fault}, so customers who come back "
            "would count as new. Restore that file from a backup. If you have none, run "
            "`orderlens forget-customers`, and add your files again.",
            Remedy(Action.UNMAP, CUSTOMER, "to go on without customers"),
        )
    return log.workspace.draft_secret(NAME).strip()


def keep(log: Log) -> None:
    """Writes a new secret to its file. No hash may be stored before that."""
    get(log)
    if not log.is_sample:
        log.workspace.save_secret(NAME)


def fingerprint(secret: str) -> str:
    """Tells one secret from another, and gives neither away."""
    return hashlib.sha256(f"fingerprint of {secret}".encode()).hexdigest()[:16]


def what_is_wrong(log: Log) -> str | None:
    """Says why the stored customers cannot be recognised, if they cannot."""
    used = {record.customer_secret for record in log.imports()} - {None}
    if not used:
        return None
    secret = log.workspace.stored_secret(NAME)
    if secret is None:
        return "is missing or cut short"
    if used != {fingerprint(secret.strip())}:
        return "is not the one that the stored customers were hashed with"
    return None


def forget_customers(log: Log) -> int:
    """Takes the customers off all stored orders, deletes the secret, and counts the imports."""
    workspace = log.workspace
    with workspace.data_lock:
        damage.refuse(log)
        stored = {each.import_id: each for record in log.imports() for each in log.chain(record)}
        hashed = [stored[each] for each in sorted(stored) if stored[each].customer_secret]
        if not hashed:
            raise Refused("No import holds customers.")
        # A source must give its unchanged orders again too.
        for name, sync_state in saved_sources.sync_states(workspace).items():
            whole_next = sync_state.model_copy(update={"whole_at": None})
            saved_sources.set_sync_state(workspace, name, whole_next)
        # Newest first: an import may have fewer columns than one that it builds on, never more.
        for record in reversed(hashed):
            tables = {
                table: [name for name in fields if name != CUSTOMER]
                for table, fields in record.tables.items()
            }
            log.delete_column(record.revised(tables=tables, customer_secret=None), CUSTOMER)
        merged_files.delete_unused(log)
        workspace.forget_secret(NAME)
    return len(hashed)
