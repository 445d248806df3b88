:- module(reader, [read_clauses/5, read_goal/4]).
:- use_module(library(lists)).
:- use_module(directives).
:- autoload(grammars, [grammar_clause/5]).
:- use_module(mistakes).
:- autoload(operators, [read_with_operators/4, constraint_operators/1]).

/** <module> Reading rule files as data

Nothing is consulted or run while it is read.
*/

%!  read_clauses(+File, +Text, +Manner, -Clauses, -Comments)
%   Clauses lists clause(Term, Positions, Source, CommentAbove). Manner is lenient, for plain clauses
%   in standard syntax, or rules(Operators, Trouble) for a rule file. There a singleton variable is a
%   mistake, grammar rules become clauses, and op/3 takes effect. A syntax error may only show that
%   Operators lacks those of an extended file, so Trouble is then that mistake, and else none. Past it,
%   Clauses has what could be read.
read_clauses(File, Text, Manner, Clauses, Comments) :-
    setup_call_cleanup(open_string(Text, Stream),
                       clauses(Stream, File, Text, Manner, Clauses, Comments),
                       close(Stream)).

clauses(Stream, File, Text, Manner, Clauses, Comments) :-
    ( Manner = rules(Operators, Trouble) -> true ; Operators = standard ),
    next_term(Stream, Operators, Term,
              [term_position(Start), subterm_positions(Positions), comments(Found), singletons(Singletons)], Outcome),
    (   Outcome \= read(_), Manner \== lenient
    ->  Comments = [],
        (   Manner == skimming -> true ; catch(accept(Outcome, Term, Stream, File, Text), Trouble, true) ),
        clauses(Stream, File, Text, skimming, Clauses, _)
    ;   accept(Outcome, Term, Stream, File, Text),
        findall(Comment, member(_-Comment, Found), Comments, Later),
        (   Term == end_of_file, at_end_of_stream(Stream)
        ->  Clauses = [], Later = [], Trouble = none
        ;   stream_position_data(line_count, Start, Line),
            stream_position_data(char_count, Start, From),
            character_count(Stream, To), Length is To - From,
            sub_string(Text, From, Length, _, Written),
            comment_above(Found, Line, Above),
            taken(Manner, clause(Term, Positions, source(File, Line, From, Written), Above), Singletons, Clauses, Rest, Next),
            clauses(Stream, File, Text, Next, Rest, Later)
        )
    ).

% The clause goes before Rest, and the reading goes on in the manner Next.
taken(lenient, Clause, _, [Clause | Rest], Rest, lenient).
taken(skimming, Clause, _, Clauses, Rest, skimming) :-
    (   is_directive(Clause), \+ catch(directive_of([Clause], extends(_), _), mistake(_, _, _, _), fail)
    ->  Clauses = Rest
    ;   Clauses = [Clause | Rest]
    ).
taken(rules(Operators, Trouble), Read, Singletons, [Clause | Rest], Rest, rules(All, Trouble)) :-
    Read = clause(Term, Positions, Source, Above),
    (   is_directive(Read)
    ->  Clause = Read, findall(New, directive_of([Read], operators(New), _), Lists), append([Operators | Lists], All)
    ;   no_singletons(Singletons, Term, Positions, Source), All = Operators,
        (   subsumes_term((_ --> _), Term)
        ->  place(Source, _, Place), grammar_clause(Term, Positions, Place, Plain, Moved), Clause = clause(Plain, Moved, Source, Above)
        ;   Clause = Read
        )
    ).

comment_above(Comments, Line, Above) :-
    (   member(Start-Above, Comments),
        stream_position_data(line_count, Start, First), stream_position_data(line_position, Start, 0),
        split_string(Above, "\n", "", Lines), length(Lines, Count), First + Count =:= Line
    ->  true
    ;   Above = ""
    ).

% The operators of constraints are only tried on what has no other reading, so `in` stays a plain word.
next_term(Stream, Operators, Term, Options, Outcome) :-
    stream_property(Stream, position(Start)),
    attempt(Stream, Operators, Term, Options, First),
    (   First \= read(_), Operators \== standard
    ->  set_stream_position(Stream, Start), constraint_operators(Usual), append(Usual, Operators, All),
        attempt(Stream, All, Term, Options, Outcome)
    ;   Outcome = First
    ).

% Asking for quasi quotations keeps read_term/3 from running their parsers.
attempt(Stream, Operators, Term, Given, Outcome) :-
    Options = [quasi_quotations(Quoted), double_quotes(string) | Given],
    catch(( ( Operators = [_ | _] -> read_with_operators(Operators, Stream, Term, Options) ; read_term(Stream, Term, Options) ),
            Outcome = read(Quoted)
          ),
          error(syntax_error(What), stream(_, Line, Column, _)),
          Outcome = unreadable(What, Line, Column)).

accept(unreadable(What, Line, Column), _, _, File, Text) :- syntax_mistake(at(File, Line), Column, Text, What).
accept(read(Quoted), Term, Stream, File, _) :-
    (   ( Quoted \== [] -> Cause = "quasi quotations are not allowed" ; unusable(Term, 0, Cause) )
    ->  line_count(Stream, Last), mistake(at(File, Last), "~w", [Cause])
    ;   true
    ).

read_query(Stream, Operators, Text, Term, Options) :-
    next_term(Stream, Operators, Term, Options, Outcome), accept(Outcome, Term, Stream, query, Text).

% The rest of a list, or of a body, is no deeper than its start.
unusable(Term, Depth, Cause) :-
    (   rational(Term) -> rational(Term, Top, Bottom), max(abs(Top), Bottom) >= 10 ** 100, Cause = "a number has at most 100 digits"
    ;   \+ compound(Term) -> fail
    ;   is_dict(Term) -> Cause = "dicts, such as _{a: 1}, are not allowed"
    ;   compound_name_arity(Term, [], _) -> Cause = "[] is no name, and cannot have arguments"
    ;   Depth >= 200 -> Cause = "this is nested more than 200 deep"
    ;   compound_name_arity(Term, Name, _), arg(Index, Term, Part),
        ( Index == 2, memberchk(Name, ['[|]', ',', ;]) -> Inner = Depth ; Inner is Depth + 1 ),
        unusable(Part, Inner, Cause)
    ).

syntax_mistake(Place, Column, Text, What) :-
    (   What == operator_expected, sharp_sign(Place, Column, Text)
    ->  Words = 'a sharp is written s, as in fs4 or key(fs, minor)'
    ;   hint(What, Words) -> true
    ;   functor(What, Name, _), atomic_list_concat(Parts, '_', Name), atomic_list_concat(Parts, ' ', Words)
    ),
    Shown is Column + 1,
    mistake(Place, "syntax error near column ~d: ~w", [Shown, Words]).

% A note's letter that stands alone, with a sharp sign that is no part of an operator.
sharp_sign(at(_, Line), Column, Text) :-
    split_string(Text, "\n", "", Lines), nth1(Line, Lines, Written), atomic_list_concat([' ', Written, '  '], Padded),
    First is max(0, Column - 1), Last is Column + 1, between(First, Last, Index),
    sub_atom(Padded, Index, 4, _, Around), atom_chars(Around, [Before, Letter, Sign, After]),
    \+ char_type(Before, csym), sub_atom(abcdefgABCDEFG, _, 1, _, Letter), memberchk(Sign, [#, '\x266F\']),
    ( After == Sign ; \+ char_type(After, prolog_symbol) ).

hint(operator_expected, 'a comma, an operator or a full stop is missing').
hint(end_of_file, 'the text ends in the middle of a clause; is a full stop missing?').
hint(end_of_clause, 'the clause ends too early; is there a comma or an open bracket too many?').
hint(cannot_start_term, 'a bracket or a comma is out of place').

no_singletons(Singletons, Term, Positions, Source) :-
    (   member(Name = Variable, Singletons), \+ sub_atom(Name, 0, _, _, '_')
    ->  ignore(position_of(Variable, Term, Positions, Position)),
        place(Source, Position, Place),
        downcase_atom(Name, Lower),
        mistake(Place, "singleton variable ~w: it appears only once. \c
                        Write _ for any value, or ~w if you mean a constant", [Name, Lower])
    ;   true
    ).

position_of(Variable, Term, Position, Position) :- Term == Variable, !.
position_of(Variable, Term, Position, Found) :-
    compound(Term), arg(Index, Term, Argument),
    argument_position(Index, Position, Inner),
    ( var(Inner) -> Inner = Position ; true ),
    position_of(Variable, Argument, Inner, Found).

%!  read_goal(+Text, +Operators, -Goal, -Names)
%   Reads a query, whose full stop is optional.
read_goal(Text, Operators, Goal, Names) :-
    split_string(Text, "", " \t\r\n", [Trimmed]),
    ( string_concat(Bare, ".", Trimmed) -> true ; Bare = Trimmed ),
    string_concat(Bare, "\n.", Whole),
    setup_call_cleanup(open_string(Whole, Stream),
                       ( read_query(Stream, Operators, Whole, Read, [variable_names(Names)]),
                         read_query(Stream, Operators, Whole, After, [])
                       ),
                       close(Stream)),
    (   After == end_of_file -> true
    ;   mistake(at(query, 1), "ask one goal at a time, or join goals with commas", [])
    ),
    ( nonvar(Read), Read = (?- Asked) -> Goal = Asked ; Goal = Read ).
