:- module(server, [serve/0]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(http/json), [json_write/3]).
:- autoload('grounder/requests', [grounder_answer/3, ground_part/2]).
:- autoload('grounder/ground', [forget_grounding/0]).
:- use_module(language/descriptions).
:- use_module(language/findings).
:- autoload('language/layers', [outline/4, restore_vocabulary/1, rule_origins/2]).
:- use_module(language/mistakes).
:- use_module(language/queries).
:- use_module(language/remembering).
:- use_module(language/rule_sets).
:- autoload('learning/aspects', [described_situation/1, observed/2]).
:- autoload('learning/bar_rhythms', [bar_rhythms/2, bar_rhythm_text/3]).
:- autoload('learning/licensing', [licence_needs/1, licences_taken/1, licence_text/3]).
:- autoload('learning/phrasing', [spoken/2]).
:- autoload('learning/tasks', [load_task/4, whole_relation/3, called/6, constant_text/2, covered/2]).
:- autoload('language/unused', [unused_helpers/3]).
:- autoload('language/completions', [known_word/3]).
:- use_module(cantus_firmi).
:- use_module(chords, [load_harmony/1]).
:- autoload(saved_state, [save_state/1, fingerprint/1, keep_rules/2, recall_rules/2]).
:- autoload(definitions, [definable/2, answers/3]).
:- autoload('export/standalone', [standalone_text/3]).
:- autoload(hearing, [situations/2, catalogue/2, reading_means/2]).
:- use_module(keys).
:- use_module(modes).
:- use_module(planned_chords).
:- autoload(registers, [candidates/2, parts/1, place_in_choir/4]).
:- use_module(chord_words, [chord_factor/3, during/2]).
:- autoload(harmonic_rhythm, [chord_times/1]).
:- autoload(ornaments, [ornament_option/5]).
:- autoload(voicing, [voicings/4]).
:- autoload('language/unfinished', [settled_findings/4]).
:- autoload('language/dependence', [rules_read/1, named_in_rules/2]).
:- use_module(rhythms).
:- use_module(score).
:- use_module(setting).
:- use_module(template, [contour_letter/2, know_template/2, template_clause/2, template_head/2]).

/** <module> The requests that the Python package makes, one JSON line each way

A reply is {"ok": ...}, {"mistake": ...}, {"endless": ...} or {"crash": ...}.
Lines {"working": ...} and {"part": ...} may come before it. Replies are built from
lists, atoms and numbers; a rational is written "1/2". In json(Term) there are only
numbers, lists and plain ASCII strings, which Prolog and JSON write alike.
*/

:- dynamic rule_step/1, set_is_shipped/0, set_reads_chords/0.

serve :-
    set_prolog_flag(stack_limit, 300 000 000),
    forall(member(Stream, [user_input, user_output]), set_stream(Stream, encoding(utf8))),
    set_stream(user_output, buffer(full)), prompt(_, ''),
    repeat,
    read_string(user_input, "\n", "", End, Line),
    (   End == -1 -> !
    ;   request_in(Line, Request),
        atom_string(Name, Request.request),
        catch(( answer(Name, Request, Result) -> Reply = ok-Result ; Reply = crash-"the request failed" ),
              Error, trouble(Error, Reply)),
        send(Reply),
        ( Name == ground -> forget_grounding ; true ),     % while the client works
        fail
    ).

% JSON as Python writes it is also a Prolog term, and Prolog reads terms far faster.
request_in(Line, Request) :- term_string(Term, Line, [double_quotes(string)]), with_dicts(Term, Request).

with_dicts({}, _{}) :- !.
with_dicts({Fields}, Dict) :- !, field_pairs(Fields, Pairs), dict_pairs(Dict, _, Pairs).
with_dicts([First | Rest], Items) :- !, maplist(with_dicts, [First | Rest], Items).
with_dicts(Value, Value).

field_pairs((Field, Fields), [Pair | Pairs]) :- !, field_pairs(Field, [Pair]), field_pairs(Fields, Pairs).
field_pairs(Name:Term, [Key-Value]) :- atom_string(Key, Name), with_dicts(Term, Value).

trouble(mistake(at(File, Line), Message, Word, Known), mistake-[File, Line, Message, Text, Known]) :- !,
    format(string(Text), "~w", [Word]).
trouble(endless(Name, at(File, Line)), endless-[Name, File, Line]) :- !.
trouble(Error, crash-Text) :- format(string(Text), "~W", [Error, [max_depth(12), quoted(true)]]).

findings:working_on(Name, at(File, Line)) :- \+ nb_current(is_brief, true), send(working-[Name, File, Line]).

% A shipped set checks a short score at once, and naming each of its rules would take a fifth of that time.
briefly_if_shipped :- ( set_is_shipped, setting(bars(Bars)), Bars =< 100 -> b_setval(is_brief, true) ; true ).

send(Line) :- send_with_next(Line), flush_output.

send_with_next(Key-Value) :- format('{"~w":', [Key]), emit(Value), format('}~n').

emit([]) :- !, write('[]').
emit([First | Rest]) :- !, put_char('['), emit(First), emit_rest(Rest).
emit(Number) :- integer(Number), !, write(Number).
emit(Number) :- rational(Number, Top, Bottom), !, format('"~d/~d"', [Top, Bottom]).
emit(json(Term)) :- !, writeq(Term).
emit(tie(Length)) :- !, emit([tie, Length]).
emit(word(Word)) :- !, format('"~w"', [Word]).
emit(Number) :- float(Number), !, json_write(current_output, Number, []).
emit(Value) :-
    (   split_string(Value, "", "abcdefghijklmnopqrstuvwxyz_", [""]), \+ sub_atom(Value, _, _, _, '\0\')    % which is stripped too
    ->  emit(word(Value))
    ;   atom_string(Value, Text), json_write(current_output, Text, [])
    ).

emit_rest([]) :- put_char(']').
emit_rest([Item | Rest]) :- put_char(','), emit(Item), emit_rest(Rest).

                /*******************************
                *          RULE FILES          *
                *******************************/

answer(forget, _, []) :-
    maplist(retractall, [rule_step(_), set_is_shipped, set_reads_chords]), noted(forget_rules), know_template([], []).
answer(read, Request, Parents) :- noted(read_rule_file(Request.file, Request.text, Parents)).
answer(link, Request, []) :- noted(link_rule_file(Request.file, Request.parents, Request.template)).
answer(outline, Request, [Count, Rules, Dropped]) :- outline(Request.file, Count, Rules, Dropped).
answer(origins, Request, Rules) :- rule_origins(Request.file, Rules).
answer(restore_vocabulary, Request, []) :- noted(restore_vocabulary(Request.file)).
answer(use, Request, Declarations) :-
    noted(use_rule_file(Request.file)), ( rules_read(chords) -> assertz(set_reads_chords) ; true ),
    answer(declarations, Request, Declarations).
answer(keep, Request, []) :-
    findall(Fact, ( member(Fact, [rule_step(_), set_reads_chords]), call(Fact) ), Facts),
    keep_rules(Request.path, about(Request.names, Request.texts, Facts)).
answer(recall, Request, Reply) :-
    (   current_prolog_flag(saved_program, true), answer(forget, Request, _),
        recall_rules(Request.name, about(Names, Texts, Facts))
    ->  maplist(assertz, [set_is_shipped | Facts]),
        answer(declarations, Request, Declarations), Reply = [Names, Texts, Declarations]
    ;   Reply = []
    ).
answer(save_state, Request, []) :- save_state(Request.path).
answer(fingerprint, _, Hash) :- fingerprint(Hash).
answer(declarations, _, [Declared, Rules]) :-
    findall([Key, Voice, Shown],
            ( ( declaration(Term, Value) ; choice_goal(_, _, _, _), Term-Value = choices-true
              ; set_reads_chords, Term-Value = chords-true
              ),
              ( Term = range(Voice) -> Key = range ; Key = Term, Voice = 0 ),
              ( Key == rhythms -> maplist(maplist(cell), Value, Shown) ; Shown = Value )
            ),
            Declared),
    aggregate_all(count, rule(_, _, _), Rules).
answer(unused, Request, Warnings) :- unused_helpers(Request.files, Request.template, Warnings).
answer(defined, Request, Rows) :-
    atom_string(Name, Request.name), maplist(term_string, Given, Request.given), answers(Name, Given, Rows).
answer(words, _, Words) :- findall([Name, Arity, Kind], known_word(Name, Arity, Kind), All), sort(All, Words).
answer(describe, _, Rules) :- findall(Row, described(Row), Rules).

                /*******************************
                *           TEMPLATES          *
                *******************************/

answer(contour_letters, _, Letters) :- findall([Letter, Ways], bagof(Way, contour_letter(Letter, Way), Ways), Letters).
answer(template, _, [Clauses, Computed, Unused]) :-
    forall(( inherited(Fact, Place), template_head(Fact, Name), Name \== title ),
           mistake(Place, "~w belongs in the template itself; only rules can be shared", [Name])),
    findall([Line, Shown],
            ( written(Term, Line, _), template_clause(Term, Facts), term_variables(Facts, Variables),
              maplist(shown_term(Variables), Facts, Shown)
            ),
            Clauses),
    findall([Line, Name], ( written((Head :- _), Line, _), template_head(Head, Name) ), Computed),
    findall([Line, Name], ( unused_fact(Fact, Line, Name), \+ template_clause(Fact, _) ), Unused).
answer(facts, Request, [Facts, Computed, Unused]) :-
    plain(Request.names, Names),
    findall([Line, Shown], ( written(Fact, Line, _), named(Fact, Names, _), shown_fact(Fact, Shown) ), Facts),
    findall([Line, Name], ( written((Head :- _), Line, _), named(Head, Names, Name) ), Computed),
    findall([Line, Name], ( unused_fact(Fact, Line, Name), \+ named(Fact, Names, _), \+ redefines(Fact, Names) ), Unused).
answer(template_rest, _, Texts) :-
    findall(Text, ( written(Term, _, Text), Term \= text(_), Term \= contour(_) ), Texts).
answer(know_template, Request, []) :-
    plain(Request.events, Events), plain(Request.stretches, Stretches), know_template(Events, Stretches).

                /*******************************
                *            FUGUES            *
                *******************************/

answer(fugue_tables, _, [[pulse, [[Pulse]]] | Tables]) :-
    setting(metre(Metre)), pulse_length(Metre, Pulse),
    findall([Name, Rows], ( definable(fugue, Name/_), answers(Name, [], Rows) ), Tables).
answer(know_chords, Request, []) :-
    findall([From, To, Notes],
            ( member([[A, B], [C, D], Notes], Request.chords), From is A rdiv B, To is C rdiv D ), Chords),
    know_chords(Chords).
answer(notes_and_scales, Request, Chords) :-
    plain(Request.readings, Readings), findall(Chord, ( member([Key, Numeral], Readings), notes_and_scale(Key, Numeral, Chord) ), Chords).
answer(sequences, Request, Sequences) :-
    plain(Request.key, Key), _{count: Count, before: Before} :< Request,
    answers(episode_sequence, [], Kinds),
    findall([Cost, Step, Chords], ( member(Kind, Kinds), sequence_to(Kind, Key, Count, Before, Cost, Step, Chords) ), Sequences).

                /*******************************
                *            HARMONY           *
                *******************************/

answer(situations_of_chords, Request, json(Reply)) :-
    findall(Time, ( member([Top, Bottom], Request.numerals), Time is Top rdiv Bottom ), Times),
    situations(asked(Request.key_is_given, Request.sharps, Request.free_bars, Times), Reply).
answer(catalogue, Request, json(Rows)) :-
    plain(Request.others, Pairs), findall(Mode-Numeral, member([Mode, Numeral], Pairs), Others), catalogue(Others, Rows).
answer(meanings, Request, Meanings) :- plain(Request.numerals, Numerals), maplist(reading_means, Numerals, Meanings).

                /*******************************
                *           LEARNING           *
                *******************************/

answer(task, Request, Task) :- load_task(Request.background, Request.bias, Request.examples, Task).
answer(relation, Request, [IsFacts, Rows]) :- whole_relation(Request.number, IsFacts, Rows).
answer(calls, Request, [Rows, Done, Trouble]) :-
    called(Request.number, Request.bound, Request.calls, Rows, Done, Trouble).
answer(constants, Request, Texts) :- maplist(constant_text, Request.numbers, Texts).
answer(covered, Request, Covered) :- covered(Request.program, Covered).
answer(situations, _, Situations) :- findall(Situation, described_situation(Situation), Situations).
answer(observe, Request, Tables) :- plain(Request.reaches, Reaches), findall(Rows, observed(Reaches, Rows), Tables).
answer(spoken, Request, Words) :- plain(Request.value, Value), spoken(Value, Words).
answer(licence_needs, _, Needs) :- licence_needs(Needs).
answer(licences_taken, _, Found) :- licences_taken(Found).
answer(licence_text, Request, Text) :- licence_text(Request.licence, Request.circumstances, Text).
answer(bar_rhythms, Request, Rhythms) :- bar_rhythms(Request.voice, Rhythms).
answer(bar_rhythm_text, Request, Text) :- bar_rhythm_text(Request.species, Request.rhythm, Text).

                /*******************************
                *            SCORES            *
                *******************************/

answer(cantus_firmi, _, All) :-
    findall([Name, Final, Mode, Pitches], cantus_firmus(Name, Final, Mode, Pitches), All).
answer(voice_ranges, _, All) :- findall([Name, Low, High], voice_range(Name, Low, High), All).
answer(settle, Request, [Cantus, Species, Final, Mode, Sharps, Diatonic]) :-
    load_setting(Request),
    ( setting(cantus(Cantus)) -> true ; Cantus = 0 ),
    findall(Number, setting(species(_, Number)), Species),
    setting(mode(Final, Mode)),
    findall(Count, signature(Final, Mode, Count), Sharps),
    ( setting(scale(Scale)), \+ ( is_list(Scale), diatonic_scale(Scale) ) -> Diatonic = 0 ; Diatonic = 1 ).
answer(candidates, Request, [Pitches, Rows]) :-
    candidates(Request.voice, Pitches), setting(species(Request.voice, Species)),
    ( declaration(rhythms, Declared) -> Source = declared(Declared)
    ; Species == 5, ( declaration(equal_voices, _) ; declaration(imitation, _) ) -> Source = free
    ; Source = species(Species)
    ),
    offered_rhythms(Source, Offers),
    findall([Place, [Bars, Shown]], ( member(offer(Place, Bars, Rhythms), Offers), maplist(maplist(cell), Rhythms, Shown) ), Rows).
answer(voicings, Request, [Pitches, Names]) :-
    findall(From-To, ( member([[A, B], [C, D]], Request.spans), From is A rdiv B, To is C rdiv D ), Spans),
    voicings(Request.voice, Spans, Pitches, Names).
answer(chord_times, Request, Times) :-
    load_score(Request.score), load_harmony(Request.score), chord_times(Spans), findall([From, To], member(From-To, Spans), Times).
answer(chord_factors, _, Factors) :-
    findall([Id, Factor], ( known(Id, _, _, _), once(during('$note'(Id), Chord)), chord_factor('$note'(Id), Chord, Factor) ), Factors).
answer(ornaments, _, Options) :- findall([Kind, A, B, Length, Pitch], ornament_option(Kind, A, B, Length, Pitch), Options).
answer(parts, _, Parts) :- ( parts(Found) -> Parts = Found ; Parts = [] ).
answer(place_in_choir, Request, Voice) :-
    plain([Request.pitches, Request.name], [Pitches, Name]), place_in_choir(Pitches, Name, Request.voices, Voice).
answer(key, Request, [Final, Mode]) :-
    load_score(Request.score), plain(Request.kind, Kind), maplist(given, Request.given, Given),
    ignore(memberchk(mode(Final, Mode), Given)), find_key(Kind, Given, Final, Mode).
answer(rules_read, Request, Reads) :- plain(Request.aspect, Aspect), ( rules_read(Aspect) -> Reads = 1 ; Reads = 0 ).
answer(named_in_rules, _, [Widest, Names]) :- named_in_rules(Widest, Names).
answer(check, Request, []) :-
    findall(gap(Voice, From, To),
            ( member([Voice, [A, B], [C, D]], Request.get(gaps, [])), From is A rdiv B, To is C rdiv D ), Gaps),
    briefly_if_shipped,
    while_remembering(findall(Name-Weight-All, ( rule(Name, _, Weight), findings(Name, All), All \== [] ), Broken)),
    findall([Name, Weight, json(Found), Texts],
            ( member(Name-Weight-All, Broken),
              ( Gaps == [] -> Findings = All ; settled_findings(Gaps, Name, All, Findings), Findings \== [] ),
              maplist(shown_finding, Findings, Found), special_messages(Name, Findings, Texts)
            ),
            Rules),
    send_with_next(part-Rules).
answer(unknowns, Request, Reply) :- load_setting(Request), grounder_answer(unknowns, Request, Reply).
% Each part leaves with the line that names the next rule, so that the client is woken once.
answer(ground, Request, []) :- forall(ground_part(Request, Part), send_with_next(part-Part)).
answer(grounder, Request, Reply) :- atom_string(Job, Request.job), grounder_answer(Job, Request, Reply).
answer(clear, Request, []) :-
    clear_score, load_harmony(_{}),
    forall(( member(Given, Request.given), given(Given, mode(Final, Mode)) ),
           ( ignore(( mode_name(Mode), signature(Final, Mode, 0) )), set(mode(Final, Mode)) )).
answer(needs_chords, Request, Needs) :- ( needs_chords(Request.goal) -> Needs = 1 ; Needs = 0 ).
answer(query, Request, Rows) :-
    ask(Request.goal, Answers),
    maplist(maplist(shown_binding), Answers, Rows).
answer(standalone, Request, Text) :-
    findall(voice_name(Voice, Name), ( nth1(Voice, Request.names, Name), Name \== "" ), Names),
    ( Request.title == "" -> Labels = Names ; Labels = [title(Request.title) | Names] ),
    findall(Step, ( Request.rules == true, rule_step(Step) ), Steps),
    standalone_text(Labels, Steps, Text).

shown_finding(found(Kind, Amount, Notes), [Word, Shown, Ids]) :-
    atom_string(Kind, Word), maplist(arg(1), Notes, Ids),
    ( rational(Amount, Top, Bottom), Bottom > 1 -> format(string(Shown), "~d/~d", [Top, Bottom]) ; Shown = Amount ).

% An exported score loads its rules by the same steps.
noted(Step) :- assertz(rule_step(Step)), call(Step).

load_setting(Request) :-
    ( get_dict(score, Request, Score) -> load_score(Score) ; forget_setting ),
    maplist(given, Request.given, Given),
    settle(Given, Request.open),
    ( nonvar(Score) -> load_harmony(Score) ; true ).

% ["mode", "d", null] is mode(d, _).
given([Name | Values], Fact) :- maplist(plain, [Name | Values], Parts), Fact =.. Parts.

plain(null, _) :- !.
plain(Text, Atom) :- string(Text), !, atom_string(Atom, Text).
plain(List, Plain) :- is_list(List), !, maplist(plain, List, Plain).
plain(Number, Number).

unused_fact(Fact, Line, Name) :-
    written(Fact, Line, _), callable(Fact), functor(Fact, Name, Arity),
    \+ memberchk(Name, [:-, ',', message, breaks, keeps]),
    \+ ( written((_ :- Body), _, _), sub_term(Goal, Body), callable(Goal), functor(Goal, Name, Arity) ).

% A plan may define the fugue's rules anew, and a form those of compose, except what counts before it is read.
redefines(Fact, Names) :-
    ( memberchk(entry, Names) -> Modules = [fugue] ; Modules = [compose, vocabulary] ),
    functor(Fact, Name, _), member(Module, Modules), definable(Module, Name/_),
    Name \== usual_form, \+ atom_concat(subject_, _, Name).

named(Term, Names, Name) :- callable(Term), functor(Term, Name, _), memberchk(Name, Names).

shown_fact(Fact, Shown) :- term_variables(Fact, Variables), shown_term(Variables, Fact, Shown).

shown_term(Variables, Term, Shown) :-
    (   var(Term) -> once(( nth1(Number, Variables, Same), Same == Term )), Shown = [word(var), Number]
    ;   is_list(Term) -> maplist(shown_term(Variables), Term, Items), Shown = [word(list), Items]
    ;   integer(Term) -> Shown = [word(number), Term]
    ;   ( rational(Term) ; float(Term), abs(Term) < inf ) -> Exact is rationalize(Term), Shown = [word(ratio), Exact]
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments), maplist(shown_term(Variables), Arguments, Parts),
        Shown = [word(term), Name, Parts]
    ;   format(string(Text), "~w", [Term]), Shown = [word(text), Text]
    ).

cell(Cell, [Kind, Length]) :- ( Cell =.. [Kind, Length], compound(Cell) -> true ; Kind = note, Length = Cell ).

shown_binding(Name = Value, [Name, Shown]) :- shown_value(Value, Shown).

shown_value(Value, Shown) :-
    (   var(Value) -> Shown = [word(text), '_']
    ;   Value = '$note'(Id), integer(Id), known(Id, _, _, _) -> Shown = [word(note), Id]
    ;   is_list(Value) -> maplist(shown_value, Value, Items), Shown = [word(list), Items]
    ;   ( rational(Value) ; float(Value), abs(Value) < inf ) -> Shown = [word(number), Value]
    ;   format(string(Text), "~W", [Value, [portray_goal(server:portray_note), spacing(next_argument), cycles(true)]]),
        Shown = [word(text), Text]
    ).

portray_note('$note'(Id), _) :-
    known(Id, Voice, span(_, _, Bar, _, _, _, _), Pitch), format("~w (voice ~w, bar ~w)", [Pitch, Voice, Bar]).
