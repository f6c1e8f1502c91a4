-- One row per spelling: the list of the stages setting that it is in, or its rollback.
-- model: global, view
-- key: spelling
with trimmed as (
    select
        *,
        -- As in `9 - Delivered` and `wc-cancelled`.
        regexp_replace(spelling, '(?i)^(\d+[\s.:)_–-]+|wc-)', '') as without_prefix
    from stg_spellings
),

-- Materialized, or DuckDB compiles its regular expressions again for each reader.
words as materialized (
    select
        * exclude (without_prefix),
        coalesce(nullif(plain(spelling), ''), spelling) as word,
        -- The closest first. The last is `Shipped` of `Shipped - Delivered to Buyer`.
        [
            word,
            plain(without_prefix),
            -- But what was only attempted has not happened.
            if(
                regexp_matches(without_prefix, '(?i)\s[-–—]\s.*(fail|attempt)'),
                word,
                plain(regexp_replace(without_prefix, '\s[-–—]\s.*', ''))
            )
        ] as forms
    from trimmed
),

meanings as (
    select
        spelling,
        -- Of several patterns that fit, the one with most letters says it best.
        first(
            meaning
            order by
                list_position(forms, form) asc, length(replace(pattern, '%', '')) desc, meaning asc
        ) as meaning
    from (select spelling, forms, unnest(forms) as form from words) as each_form
    inner join set_stage_words on form like pattern
    group by spelling
),

rollbacks as (
    select
        spelling,
        min(stage_number(meaning))::tinyint as rollback_to
    from words
    inner join set_stage_words
        on word like 'rollbackto' || pattern or word = 'rollbackto' || plain(meaning)
    where prefix(word, 'rollbackto')
    group by spelling
)

select
    words.* exclude (forms),
    rollback_to,
    if(rollback_to is null, meaning, null) as meaning
from words
left join meanings using (spelling)
left join rollbacks using (spelling)
