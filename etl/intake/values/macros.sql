-- The usual spelling of a time, which needs none of the work in times.sql.
create or replace macro iso_time(cell) as
case
    when cell not between '1901' and '2199' then null
    when strlen(cell) = 10 then try_cast(cell as timestamp)
    when
        strlen(cell) = 16 and not contains(cell, ' 24:')
        and cell glob '[12][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9] [0-2][0-9]:[0-5][0-9]'
        then try_cast(cell as timestamp)
    when strlen(cell) = 19 and substr(cell, 17, 1) = ':' and not contains(cell, ' 24:')
        then try_cast(cell as timestamp)
end;

create or replace macro flag(cell) as
case
    when
        lower(cell) in (
            '1', '1.0', '1.00', '1,0', '1,00', 'true', 't', 'yes', 'y', 'x', 'ja', 'wahr',
            'j', 'oui', 'vrai', 'si', 'sí', 'sì', 'sim', 'verdadero', 'verdadeiro', 'vero', 'waar'
        )
        then true
    when
        lower(cell) in (
            '0', '0.0', '0.00', '0,0', '0,00', 'false', 'f', 'no', 'n', 'nein', 'falsch',
            'non', 'faux', 'não', 'nao', 'falso', 'nee', 'onwaar'
        )
        then false
end;

-- What data tools write for a missing number or flag. In a text field these are real values.
create or replace macro is_gap(cell) as lower(cell) in (
    'na', 'nan', 'none', '<na>', '--', '–', '—'
);

-- In English, German, French, Spanish, Portuguese, Italian and Dutch, whole or shortened.
create or replace macro month_number(word) as
list_position([
    regexp_full_match(strip_accents(word), '(?:' || spelled || ')') for spelled in [
        'jan(uary?|vier|v|eiro|uari|ner)?|ene(ro)?|gen(naio)?',
        'feb(ruary?|rero|braio|ruari|r)?|fev(rier|r|ereiro)?',
        'mar(ch|z|s|zo|co)?|maerz|mrz|maart|mrt',
        'apr(il|ile)?|avr(il)?|abr(il)?',
        'mayo?|maio?|mag(gio)?|mei',
        'jun(e|i|io|ho)?|juin|giu(gno)?',
        'jul(y|i|io|ho)?|juil(let|l)?|lug(lio)?',
        'aug(ust|ustus)?|aout?|ago(sto)?',
        'sep(t|tember|tembre|tiembre)?|set(embro|tembre|iembre)?',
        'o[ck]t(ober|obre|ubre)?|out(ubro)?|ott(obre)?',
        'nov(ember|embre|iembre|embro)?',
        'de[cz](ember|embre|embro)?|dic(iembre|embre)?'
    ]
], true);

-- Part of a date that a column holds by itself. A spreadsheet may have made it 2026.0.
create or replace macro date_part_text(cell) as regexp_replace(cell, '[.,]0+$', '');

create or replace macro year_text(cell) as
regexp_replace(date_part_text(cell), '^(\d\d)$', '20\1');

-- A date and a time column as one text. Spreadsheets add a midnight to one and a day to the other.
create or replace macro day_and_clock(day, clock) as
case
    when clock is null then day
    when regexp_full_match(clock, '0[.,]\d+')
        then
            regexp_replace(day, '[ T]0?0:00(:00(\.0+)?)?$', '') || ' '
            || (
                time '00:00:00' + to_seconds(round(replace(clock, ',', '.')::double * 86400))
            )::varchar
    else
        regexp_replace(day, '[ T]0?0:00(:00(\.0+)?)?$', '') || ' ' || regexp_replace(
            regexp_replace(
                regexp_replace(clock, '^(1899-12-3\d|1900-01-01|1970-01-01)[ T]', ''),
                '^(\d?\d)(\d\d)$', '\1:\2'
            ),
            '^(\d?\d)(\d\d)(\d\d)$', '\1:\2:\3'
        )
end;

create or replace macro written_time(wall, offset_min) as
case when wall is not null then struct_pack(wall := wall, offset_min := offset_min) end;

create or replace macro currency_signs() as
'[a-z]{0,3}\$|[€£¥₹₩]|kr\.?|rs\.?|zł|' || getvariable('currencies');

-- CST is left out, because it is also China's.
create or replace macro zone_minutes(zone) as
60 * case
    when zone in ('z', 'utc', 'gmt') then 0
    when zone in ('bst', 'cet') then 1
    when zone = 'cest' then 2
    when zone = 'edt' then -4
    when zone in ('est', 'cdt') then -5
    when zone = 'mdt' then -6
    when zone in ('mst', 'pdt') then -7
    when zone = 'pst' then -8
end;

-- A sign that several currencies share, such as $, ¥ or kr, stays as it is.
create or replace macro currency_of(mark) as
coalesce(
    map {
        '€': 'EUR', '£': 'GBP', '₹': 'INR', '₩': 'KRW', 'zł': 'PLN', 'us$': 'USD', 'r$': 'BRL',
        'a$': 'AUD', 'au$': 'AUD', 'ca$': 'CAD', 'nz$': 'NZD', 'hk$': 'HKD', 'mx$': 'MXN'
    }[mark],
    upper(rtrim(mark, '.'))
);
