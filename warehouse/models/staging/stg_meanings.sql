-- One row per spelling: the stage that it means, or that it is open, cancelled or a rollback.
-- model: global, view
-- key: spelling
with words as (
    select
        *,
        coalesce(nullif(plain(spelling), ''), spelling) as word
    from stg_spellings
),

meant as (
    select
        words.*,
        -- Of several patterns that fit, the one with most letters says it best.
        (
            select first(meaning order by length(replace(pattern, '%', '')) desc, meaning)
            from set_stage_words
            where words.word like pattern
        ) as meaning,
        (
            select min(stage_number(meaning))
            from set_stage_words
            where
                words.word like 'rollbackto' || pattern
                or words.word = 'rollbackto' || plain(meaning)
        ) as rollback_to
    from words
)

select
    * exclude (meaning, rollback_to),
    if(rollback_to is null, stage_number(meaning), null)::tinyint as stage_no,
    rollback_to::tinyint as rollback_to,
    coalesce(meaning = 'cancelled', false) as is_cancelled,
    coalesce(meaning = 'open', false) as is_open
from meant
