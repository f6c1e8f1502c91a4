"""SQL for what statuses and states mean: as its import config says, else by the settings."""

from etl.store.records import ImportConfig
from warehouse import sql, sql_files
from workspace.settings import Settings
from workspace.stage_settings import Stages

# For each field that holds such words, the merged table's column for what its file said of them.
MEANING_COLUMNS = {"order_status": "status_meaning", "state": "state_meaning"}
# A word that is known to say nothing about how far an order is.
NO_MEANING = "other"
MEANINGS = (*Stages.model_fields, NO_MEANING)


def given(import_config: ImportConfig, field: str) -> str:
    """A map from the word in lower case to its meaning."""
    words = import_config.words.get(field, {})
    entries = sql.listed(
        f"lower({sql.literal(word)}): {sql.literal(words[word])}" for word in words
    )
    return f"(map {{{entries}}})::map(varchar, varchar)"


def given_meaning(import_config: ImportConfig, field: str) -> str:
    if not import_config.words.get(field):
        return "null::varchar"
    return f"({given(import_config, field)})[lower({field})]"


def with_meanings(rows: str, field: str, own_meaning: str, config: Settings) -> str:
    """The rows with the column `meaning`, by the model that a build uses for that."""
    models = sql_files.models()
    return f"""
        with settings as (select {sql.literal(config.for_models)}::json as document),
        set_stage_words as materialized ({models["set_stage_words"].text}),
        stg_spellings as (select distinct {field} as spelling from ({rows}))
        select worded.*, coalesce({own_meaning}, by_settings.meaning) as meaning
        from ({rows}) as worded
        left join ({models["stg_meanings"].text}) as by_settings on {field} = spelling"""
