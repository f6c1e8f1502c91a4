-- One row per state or status as it is spelled, with what it means.
-- Working this out once per spelling spares a pattern match on every row.
with spellings as (
    select
        state as spelling,
        count(*) as events
    from src_order_events
    group by all
    union all
    select distinct order_status, 0 as events from src_orders
    union all
    select distinct order_status, 0 as events from src_order_lines
),

words as (
    select
        spelling,
        coalesce(nullif(plain(spelling), ''), spelling) as word,
        sum(events) as events
    from spellings
    where spelling is not null
    group by all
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
        ) as rollback_to,
        exists(
            select 1 from set_origin_words
            where kind = 'state' and words.word like pattern
        ) as is_routine
    from words
)

select
    spelling,
    word,
    first(spelling) over (partition by word order by events desc, spelling asc) as state,
    dense_rank() over (order by word)::integer as state_no,
    if(rollback_to is null, stage_number(meaning), null)::tinyint as stage_no,
    rollback_to::tinyint as rollback_to,
    coalesce(meaning = 'cancelled', false) as is_cancelled,
    is_routine
from meant
order by spelling
