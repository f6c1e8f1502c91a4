-- One row per text in `different_texts`, read as a time day first, month first and year first.
-- They differ only where the order matters; where one is empty the text settles the order.
with unpacked as (
    select
        cell,
        case
            -- As Db2 writes it: 2026-03-02-08.00.00.
            when regexp_full_match(cell, '\d{4}-\d\d-\d\d-\d\d\.\d\d.*')
                then cell[:10] || ' ' || cell[12:]
            when regexp_full_match(cell, '\d{8}[T ]?\d{4}(\d\d)?Z?')
                then regexp_replace(
                    regexp_replace(cell, '^(\d{8})[T ]?(\d\d)(\d\d)', '\1 \2:\3'),
                    ':(\d\d)(\d\d)', ':\1:\2'
                )
            when regexp_full_match(cell, '\d{8}\.0') then left(cell, 8)
            when regexp_full_match(cell, '1\d{9}(\d{3})?')
                then epoch_ms(rpad(cell, 13, '0')::bigint)::varchar || 'Z'
            when regexp_full_match(cell, '[1-7]\d{4}([.,]\d+)?')
                then (
                    getvariable('serial_zero')::timestamp
                    + to_seconds(round(replace(cell, ',', '.')::double * 86400))
                )::varchar
            when strlen(cell) = length(cell) then cell
            -- Word and recent Windows versions put a narrow space before AM and PM.
            else western_time(replace(cell, chr(8239), ' '))
        end as spelled
    from different_texts
),

day_before_clock as (
    select
        cell,
        case
            -- As in 9:15 AM 4/13/2026.
            when contains(left(spelled, 3), ':')
                then regexp_replace(
                    lower(spelled),
                    '^([\d:]+(?:[.,]\d+)?(?: ?[ap]\.?m\.?)?(?: ?(?:' || zone_names() || '))?'
                    || '(?: ?[+-]\d\d?:?\d*)?)(?:,? (?:- |on )?)(.+)$',
                    '\2 \1'
                )
            -- As Unix and Java write it: Mon Mar 02 09:15:00 UTC 2026.
            when spelled >= 'A'
                then regexp_replace(
                    lower(spelled), '^([a-z, ]+ \d\d?) (\d\d?:\d\d.*) (\d{4})$', '\1 \3 \2'
                )
            else lower(spelled)
        end as spelled
    from unpacked
),

split as materialized (
    select
        cell,
        regexp_extract(
            spelled,
            '^(.*?)(?:(?:[ t,:]+(?:(?:at|à|às|um|a las|alle|om|o|godz\.|в|saat|pukul) )?| - )'
            || '(\d\d?)(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,:](\d+))?)?'
            || ' ?(?:([ap])\.?m\.?)?| ?([ap])\.?m\.?)'
            || ' ?(' || zone_names() || ')?'
            || ' ?(?:([+-])(\d\d?):?(\d\d)?)?'
            || '(?: ?\[?([a-z]+/[a-z_/-]+)\]?| ?\[utc\]| uhr| \(.*\)'
            || '| (?:' || zone_names() || '))?)?$',
            [
                'day', 'hh', 'mm', 'ss', 'fraction', 'half', 'hour_half',
                'zone', 'sign', 'zh', 'zm', 'region'
            ]
        ) as part
    from day_before_clock
),

day_texts as (
    select distinct part.day as day_text from split
),

-- Without a weekday, `week of` or a word for the year, and with `4 de marzo` as `4 marzo`.
bare_days as (
    select
        day_text,
        regexp_replace(
            regexp_replace(
                strip_accents(day_text),
                '^(?:w/?[ce]|week (?:of|commencing|starting|beginning|ending)'
                || '|[a-zа-я]{2}|' || weekday_names() || ')\.?,? (?:den |le )?'
                || '|,? (?:' || weekday_names() || ')$| (?:года|roku)$| ?(?:г\.?|r\.)$',
                '', 'g'
            ),
            ' del? ', ' ', 'g'
        ) as bare
    from day_texts
),

day_parts as (
    select
        day_text,
        bare,
        regexp_extract(
            regexp_replace(
                bare, '^(\d{4})(\d\d)(\d\d)$|^(\d\d?)([a-z]{3})(\d+)$', '\1\4-\2\5-\3\6'
            ),
            '^(\d{1,4}|[a-zıа-я]{3,12})(?:st|nd|rd|th|er|º|°)?([-/., ]+)(\d\d?|[a-zıа-я]{3,12})'
            || '(?:st|nd|rd|th)?[-/., ]+(\d{4}|\d\d?)\.?$',
            ['a', 'separator', 'b', 'c']
        ) as piece
    from bare_days
),

day_numbers as (
    select
        day_text,
        if(piece.a >= 'a', month_number(piece.a), null) as leading_month,
        if(piece.b >= 'a', month_number(piece.b), null) as middle_month,
        try_cast(piece.a as integer) as a,
        try_cast(piece.b as integer) as b,
        try_cast(piece.c as integer) as c,
        length(piece.a) = 4 and a is not null as is_year_first,
        prefix(piece.separator, '.') as has_dots,
        case
            when length(piece.c) = 4 then c
            when length(piece.c) = 2 then c + if(c < 69, 2000, 1900)
        end as last_year,
        if(length(piece.a) = 2 and length(piece.c) <= 2, a + if(a < 69, 2000, 1900), null)
            as first_year,
        regexp_full_match(bare, '\d\d?[-/]\d\d?|\d\d?\.\d\d?\.')
        or (
            regexp_full_match(bare, '\d\d?[-/. ]*\pL+\.?|\pL+[-/. ]+\d\d?')
            and month_number(regexp_extract(bare, '\pL+')) is not null
        ) as lacks_year
    from day_parts
),

days as (
    select
        day_text,
        case
            when is_year_first then try(make_date(a, coalesce(middle_month, b), c))
            when leading_month is not null then try(make_date(last_year, leading_month, b))
            else try(make_date(last_year, coalesce(middle_month, b), a))
        end as day_first,
        case
            when is_year_first or has_dots or a is null or b is null then day_first
            else try(make_date(last_year, a, b))
        end as month_first,
        case
            when first_year is not null and b is not null then try(make_date(first_year, b, c))
            when day_first = month_first then day_first
        end as year_first,
        lacks_year
    from day_numbers
),

clocks as (
    select
        cell,
        part.day as day_text,
        part.region,
        part.half || part.hour_half as half,
        coalesce(try_cast(nullif(part.hh, '') as integer), 0) as hh,
        coalesce(try_cast(nullif(part.mm, '') as integer), 0) as mm,
        coalesce(try_cast(nullif(part.ss, '') as integer), 0) as ss,
        case
            -- 24:00 is the end of its own day, where midnight would name the next.
            when hh = 24 and mm = 0 and ss = 0 and half = '' then to_seconds(86399)
            when hh < if(half = '', 24, 13) and mm < 60 and ss < 60
                then to_microseconds(
                    (if(half = '', hh, hh % 12 + if(half = 'p', 12, 0)) * 3600 + mm * 60 + ss)
                    * 1000000::bigint + rpad(part.fraction, 6, '0')::integer
                )
        end as since_midnight,
        case
            when part.sign <> ''
                then
                    if(part.sign = '-', -1, 1)
                    * (part.zh::integer * 60 + coalesce(nullif(part.zm, '')::integer, 0))
            else zone_minutes(part.zone)
        end as offset_min
    from split
),

read_both_ways as (
    select
        clocks.cell,
        days.day_first + clocks.since_midnight as dmy,
        days.month_first + clocks.since_midnight as mdy,
        days.year_first + clocks.since_midnight as ymd,
        days.lacks_year,
        -- The offset of a zone such as Europe/Berlin depends on the day, so that must be certain.
        case
            when clocks.offset_min is not null or clocks.region = '' then clocks.offset_min
            when dmy = mdy
                then (epoch(dmy) - epoch(try_cast(dmy || ' ' || clocks.region as timestamptz))) / 60
        end::smallint as known_offset,
        -- Words, and the dates that ERP systems write in place of "none".
        coalesce(
            (regexp_matches(clocks.cell, '\pL') and not regexp_matches(clocks.cell, '^#|\d'))
            or regexp_full_match(clocks.cell, '[0./ :-]+|\?+')
            or year(coalesce(days.day_first, days.month_first)) in (1, 1753, 1899, 2999, 4712, 9999)
            or days.day_first = date '1900-01-01',
            false
        ) as is_empty,
        not is_empty
        and year(coalesce(dmy, mdy, ymd)) between 1900 and 2198
        and coalesce(abs(known_offset) <= 14 * 60, clocks.region = '') as is_plausible
    from clocks
    inner join days on clocks.day_text = days.day_text
)

select
    cell,
    known_offset as offset_min,
    is_empty,
    lacks_year,
    if(is_plausible, dmy, null) as dmy,
    if(is_plausible, mdy, null) as mdy,
    if(is_plausible, ymd, null) as ymd
from read_both_ways
