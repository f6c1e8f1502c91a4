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
            'j', 'oui', 'vrai', 'si', 'sí', 'sì', 'sim', 'verdadero', 'verdadeiro', 'vero', 'waar',
            'tak', 'prawda', 'да', 'истина', 'evet', 'doğru', 'ya', 'benar', '是', 'はい', '예', '네'
        )
        then true
    when
        lower(cell) in (
            '0', '0.0', '0.00', '0,0', '0,00', 'false', 'f', 'no', 'n', 'nein', 'falsch',
            'non', 'faux', 'não', 'nao', 'falso', 'nee', 'onwaar', 'nie', 'fałsz', 'нет', 'ложь',
            'hayır', 'hayir', 'yanlış', 'yanliş', 'tidak', 'salah', '否', 'いいえ', '아니오', '아니요'
        )
        then false
end;

-- What data tools write for a missing number or flag. In a text field these are real values.
create or replace macro is_gap(cell) as lower(cell) in (
    'na', 'nan', 'none', '<na>', '--', '–', '—'
);

-- Whole or shortened. A month's first line has English, German, French, Spanish, Portuguese,
-- Italian, Dutch and Indonesian, and its second Polish, Russian and Turkish. In a list, the
-- patterns would be compiled anew for every row.
create or replace macro plain_month_number(word) as
case
    when regexp_full_match(
        word, 'jan(uary?|vier|v|eiro|uari|ner)?|ene(ro)?|gen(naio)?'
        || '|sty(czen|cznia)?|янв(ар[ья])?|ocak?'
    ) then 1
    when regexp_full_match(
        word, 'feb(ruary?|rero|braio|ruari|r)?|fev(rier|r|ereiro)?'
        || '|lut(y|ego)?|фев(р|рал[ья])?|sub(at)?'
    ) then 2
    when regexp_full_match(
        word, 'mar(ch|z|s|zo|co|et)?|maerz|mrz|maart|mrt'
        || '|mar(zec|ca)|мар(та?)?|mart'
    ) then 3
    when regexp_full_match(
        word, 'apr(il|ile)?|avr(il)?|abr(il)?'
        || '|kwi(ecien|etnia)?|апр(ел[ья])?|nis(an)?'
    ) then 4
    when regexp_full_match(
        word, 'mayo?|maio?|mag(gio)?|mei'
        || '|maja?|ма[ия]|may[ıi]s'
    ) then 5
    when regexp_full_match(
        word, 'jun(e|i|io|ho)?|juin|giu(gno)?'
        || '|cze(rwiec|rwca)?|июн[ья]?|haz(iran)?'
    ) then 6
    when regexp_full_match(
        word, 'jul(y|i|io|ho)?|juil(let|l)?|lug(lio)?'
        || '|lip(iec|ca)?|июл[ья]?|tem(muz)?'
    ) then 7
    when regexp_full_match(
        word, 'aug(ust|ustus)?|aout?|ago(sto)?|agu(stus)?|ag[st]'
        || '|sie(rpien|rpnia)?|авг(уста?)?|agustos'
    ) then 8
    when regexp_full_match(
        word, 'sep(t|tember|tembre|tiembre)?|set(embro|tembre|iembre)?'
        || '|wrz(esien|esnia)?|сен(т|тябр[ья])?|eyl(ul)?'
    ) then 9
    when regexp_full_match(
        word, 'o[ck]t(ober|obre|ubre)?|out(ubro)?|ott(obre)?'
        || '|paz(dziernika?)?|окт(ябр[ья])?|ekim?'
    ) then 10
    when regexp_full_match(
        word, 'nov(ember|embre|iembre|embro)?'
        || '|lis(topada?)?|ноя(б|бр[ья])?|kas([ıi]m)?'
    ) then 11
    when regexp_full_match(
        word, 'de[csz](ember|embre|embro)?|dic(iembre|embre)?'
        || '|gru(dzien|dnia)?|дек(абр[ья])?|ara(l[ıi]k)?'
    ) then 12
end;

create or replace macro month_number(word) as plain_month_number(strip_accents(word));

-- A spreadsheet or pandas saves the id 7 as 7.0.
create or replace macro is_decimal_id(cell) as
if(suffix(cell, '.0'), regexp_full_match(cell, '(0|[1-9]\d*)\.0'), false);

create or replace macro usual_spelling(cell) as
if(is_decimal_id(cell), left(cell, -2), nfc_normalize(cell));

-- A long number that a spreadsheet has rounded, or the error of a formula.
create or replace macro is_spoilt_id(cell) as
if(
    prefix(cell, '#') or contains(cell, 'E+'),
    regexp_full_match(cell, '\d([.,]\d+)?E\+\d\d|#+|#(ERROR|NOT CALCULATED|[A-Z/0]+[!?])'),
    false
);

-- Shops give all their guests one word or number, and those are not one customer.
create or replace macro unless_nobody(customer) as
if(
    list_contains([
        '', '0', '-1', 'guest', 'gast', 'anonymous', 'unknown', 'none', 'null', 'nan', 'na', 'n/a',
        'walk-in', 'walk in', 'redacted', 'deleted'
    ], customer),
    null,
    customer
);

create or replace macro customer_spelling(cell) as
if(
    is_spoilt_id(cell),
    null,
    unless_nobody(regexp_replace(lower(trim(cell)), '^(-?\d+)[.,]00?$', '\1'))
);

-- The first half of its HMAC-SHA-256. customer_keys.py sets the variables.
create or replace macro customer_hash(cell) as
left(
    sha256(
        getvariable('outer_key')::blob
        || unhex(sha256(getvariable('inner_key')::blob || encode(customer_spelling(cell))))
    ),
    32
);

-- In small letters and without accents.
create or replace macro weekday_names() as
'(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|[a-z]+(?:tag|dag|di|-feira)|mittwoch|dimanche|lunes|martes'
|| '|miercoles|jueves|viernes|sabado|domingo|sabato|domenica|poniedzia[lł]ek|wtorek|sroda|czwartek'
|| '|piatek|sobota|niedziela|понедельник|вторник|среда|четверг|пятница|суббота|воскресенье'
|| '|pazar(?:tesi)?|sal[ıi]|carsamba|persembe|cuma(?:rtesi)?|senin|selasa|rabu|kamis|jumat|sabtu'
|| '|minggu';

-- As China, Japan and Korea write a day: 2026年3月4日(水) is 2026-3-4.
create or replace macro western_day(cell) as
regexp_replace(
    regexp_replace(cell, '(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일号號]? ?', '\1-\2-\3 '),
    ' ?[(（]?(?:(?:星期|周|週).|.曜日?|.요일|[月火水木金土日월화수목금토일][)）])[)）]? ?', ' '
);

-- And a time of day: 3時5分7秒 is 3:05:07.
create or replace macro western_clock(cell) as
regexp_replace(
    regexp_replace(
        regexp_replace(cell, '[分분] ?(\d\d?)[秒초]', ':\1'), '[時时点點시] ?(\d\d?)[分분]?', ':\1'
    ),
    ':(\d)\b', ':0\1', 'g'
);

-- They put AM and PM before the time.
create or replace macro western_time(cell) as
trim(regexp_replace(
    regexp_replace(western_clock(western_day(cell)), '(?:上午|午前|오전) ?([\d:]+)', ' \1 am'),
    '(?:下午|午後|오후) ?([\d:]+)', ' \1 pm'
));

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
'[a-z]{0,3}\$|[€£¥￥₹₩￦₽₺円元원]|(?:kr|rs|rp|zł|руб|р)\.?|tl|rmb|' || getvariable('currencies');

-- CST is left out, because it is also China's, and IST, because three countries have one.
create or replace macro zone_names() as
'z|utc|gmt|[ecmp]dt|[empjkb]st|[ce]es?t|msk|мск|trt|wib|wita?|sgt|hkt|ae[sd]t';

create or replace macro zone_minutes(zone) as
60 * case
    when zone in ('z', 'utc', 'gmt') then 0
    when zone in ('bst', 'cet') then 1
    when zone in ('cest', 'eet') then 2
    when zone in ('eest', 'msk', 'мск', 'trt') then 3
    when zone = 'wib' then 7
    when zone in ('wita', 'sgt', 'hkt') then 8
    when zone in ('wit', 'jst', 'kst') then 9
    when zone = 'aest' then 10
    when zone = 'aedt' then 11
    when zone = 'edt' then -4
    when zone in ('est', 'cdt') then -5
    when zone = 'mdt' then -6
    when zone in ('mst', 'pdt') then -7
    when zone = 'pst' then -8
end;

-- A sign that several currencies share, such as $, ¥, 元 or kr, stays as it is.
create or replace macro currency_of(mark) as
coalesce(
    map {
        '€': 'EUR', '£': 'GBP', '₹': 'INR', '₩': 'KRW', 'zł': 'PLN', 'us$': 'USD', 'r$': 'BRL',
        'a$': 'AUD', 'au$': 'AUD', 'ca$': 'CAD', 'nz$': 'NZD', 'hk$': 'HKD', 'mx$': 'MXN',
        'nt$': 'TWD', '₽': 'RUB', 'руб': 'RUB', '₺': 'TRY', 'tl': 'TRY', 'rp': 'IDR', '円': 'JPY',
        '원': 'KRW', '￦': 'KRW', 'rmb': 'CNY', '￥': '¥', 'р': 'RUB'
    }[rtrim(mark, '.')],
    upper(rtrim(mark, '.'))
);
