-- One row per text in `different_texts`, with its first and last day if it is a month or a week.
with lowered as (
    select
        cell,
        -- 2026年3月 is 2026-3, and the г. or r. behind a Russian or Polish year is left out.
        regexp_replace(
            regexp_replace(lower(cell), '^(\d{4}) ?[年년] ?(\d\d?) ?[月월]$', '\1-\2'),
            '(\d{4}) ?[гr]\.?$', '\1'
        ) as words
    from different_texts
),

spelled as (
    select
        cell,
        regexp_extract(
            words, '^((?:19|20)\d\d)[-/. ]?(m|w|wk|week|kw|cw)? ?(\d\d?|\pL+)\.?$',
            ['year', 'kind', 'part']
        ) as year_first,
        regexp_extract(
            words, '^(w|wk|week|kw|cw)? ?(\d\d?|\pL+)[-/., '']+(?:de )?(\d{4}|\d\d)$',
            ['kind', 'part', 'year']
        ) as year_last
    from lowered
),

parts as (
    select
        cell,
        try_cast(year_text(year_first.year || year_last.year) as integer) as year_no,
        year_first.part || year_last.part as part,
        year_first.kind || year_last.kind not in ('', 'm') as is_week,
        coalesce(try_cast(part as integer), month_number(part)) as part_no
    from spelled
    where
        -- Not a figure such as 12.25 or 20263, nor a day and month such as 03/04.
        (year_first.year = '') <> (year_last.year = '')
        and not regexp_full_match(cell, '\d\d?\W+\d\d|\d{5}')
),

first_days as (
    select
        cell,
        is_week,
        case
            when year_no not between 1900 and 2198 then null
            when not is_week then try(make_date(year_no, part_no, 1))
            -- The ISO week 1 is the one with 4 January in it.
            when part_no between 1 and 53
                then date_trunc('week', make_date(year_no, 1, 4))::date + 7 * (part_no::integer - 1)
        end as first_day
    from parts
)

select
    cell,
    is_week,
    first_day,
    if(is_week, first_day + 6, last_day(first_day)) as last_day
from first_days
where first_day is not null
