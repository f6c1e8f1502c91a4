-- Comparing users' words, and what stages and statuses mean.

-- Turkish has a dotless i, whose capital is the plain I.
create macro in_any_case(words) as replace(lower(words), 'ı', 'i');

-- Some systems write ü as u and two dots, which looks the same and compares as another text.
-- This finds such marks, and Korean and Japanese ones, much sooner than nfc_normalize joins them.
create macro has_loose_marks(words) as
if(
    strlen(words) = length(words), false,
    regexp_matches(words, '[\x{300}-\x{36f}\x{1100}-\x{11ff}\x{3099}\x{309a}]')
);

-- States and messages are compared by their letters and digits alone.
create macro plain(words) as regexp_replace(in_any_case(words), '[^\pL\pN]', '', 'g');

-- What makes two spellings one state. `Value < 500` is not `Value > 500`.
create macro state_word(state) as
coalesce(nullif(regexp_replace(lower(state), '[^\pL\pN<>]', '', 'g'), ''), state);

create macro plain_pattern(words) as
replace(regexp_replace(in_any_case(words), '[^\pL\pN*]', '', 'g'), '*', '%');

-- Items keep the gaps between their words, so that `* fee` fits SERVICE-FEE and not COFFEE.
create macro item_words(item) as trim(regexp_replace(lower(item), '[^\pL\pN*]+', ' ', 'g'));

-- In a rule only * is special.
create macro like_pattern(rule) as replace(regexp_replace(rule, '([%_!])', '!\1', 'g'), '*', '%');

create macro stage_name(stage_no) as
['order_placed', 'picked', 'packed', 'shipped', 'delivered', 'closed'][stage_no];

create macro stage_number(stage) as
list_position(['order_placed', 'picked', 'packed', 'shipped', 'delivered', 'closed'], stage);

-- These take a status's meaning, which is the name of a list in the stages setting.
create macro status_stage(meaning) as
stage_number(if(meaning = 'under_way', 'shipped', meaning))::tinyint;

create macro says_open(meaning) as
coalesce(meaning in ('open', 'order_placed', 'picked', 'packed'), false);

create macro says_cancelled(meaning, has_left) as
coalesce(meaning = 'cancelled' or (meaning = 'abandoned' and not has_left), false);

-- What a row of a log says about its activity, by the transitions of the XES standard and their
-- like.
create macro transition(lifecycle) as
case
    when lifecycle is null then 'complete'
    when
        regexp_full_match(lower(lifecycle), 'start(ed)?|beg[iu]n|in.?progress|running')
        then 'start'
    when regexp_matches(lower(lifecycle), 'abort|withdraw|cancel|fail|skip') then 'abort'
    when regexp_matches(lower(lifecycle), 'schedul|assign|suspend|resum|paus|queue') then 'other'
    else 'complete'
end;

-- The stage by which a promise is kept.
create macro goal_number(promise_basis) as
if(promise_basis = 'delivery', stage_number('delivered'), stage_number('shipped'));

create macro granularity_name(granularity) as
if(
    lower(coalesce(granularity, 'daily')) in ('day', 'days', 'd', '1d', 'daily'),
    'daily',
    lower(granularity)
);
