:- module(reader, [read_clauses/5, read_goal/3]).
:- use_module(library(lists)).
:- use_module(mistakes).

/** <module> Reading rule files as data

Nothing is consulted, expanded or run while it is read.
*/

%!  read_clauses(+File, +Text, +Manner, -Clauses, -Comments)
%   Clauses lists clause(Term, Positions, Source, CommentAbove). Unless Manner
%   is lenient, a singleton variable is a mistake.
read_clauses(File, Text, Manner, Clauses, Comments) :-
    setup_call_cleanup(open_string(Text, Stream),
                       clauses(Stream, File, Text, Manner, Clauses, Comments),
                       close(Stream)).

clauses(Stream, File, Text, Manner, Clauses, Comments) :-
    read_one(Stream, File, Text, Term,
             [ term_position(Start), subterm_positions(Positions), comments(Found),
               singletons(Singletons) ]),
    findall(Comment, member(_-Comment, Found), Comments, Later),
    (   Term == end_of_file, at_end_of_stream(Stream)
    ->  Clauses = [], Later = []
    ;   stream_position_data(line_count, Start, Line),
        stream_position_data(char_count, Start, From),
        character_count(Stream, To), Length is To - From,
        sub_string(Text, From, Length, _, Written),
        Source = source(File, Line, From, Written),
        ( Manner == lenient -> true ; no_singletons(Singletons, Term, Positions, Source) ),
        comment_above(Found, Line, Above),
        Clauses = [clause(Term, Positions, Source, Above) | Rest],
        clauses(Stream, File, Text, Manner, Rest, Later)
    ).

comment_above(Comments, Line, Above) :-
    (   member(Start-Above, Comments),
        stream_position_data(line_count, Start, First), stream_position_data(line_position, Start, 0),
        split_string(Above, "\n", "", Lines), length(Lines, Count), First + Count =:= Line
    ->  true
    ;   Above = ""
    ).

% Asking for quasi quotations keeps read_term/3 from running their parsers.
read_one(Stream, File, Text, Term, Options) :-
    catch(read_term(Stream, Term, [quasi_quotations(Quoted), double_quotes(string) | Options]),
          error(syntax_error(What), stream(_, Line, Column, _)),
          syntax_mistake(at(File, Line), Column, Text, What)),
    (   ( Quoted \== [] -> Cause = "quasi quotations are not allowed" ; unusable(Term, 0, Cause) )
    ->  line_count(Stream, Last), mistake(at(File, Last), "~w", [Cause])
    ;   true
    ).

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

sharp_sign(at(_, Line), Column, Text) :-
    split_string(Text, "\n", "", Lines), nth1(Line, Lines, Written),
    Last is Column + 2, between(Column, Last, Index), sub_atom(Written, Index, 1, _, Sign), memberchk(Sign, [#, '\x266F\']).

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

%!  read_goal(+Text, -Goal, -Names)
%   Reads a query, whose full stop is optional.
read_goal(Text, Goal, Names) :-
    split_string(Text, "", " \t\r\n", [Trimmed]),
    ( string_concat(Bare, ".", Trimmed) -> true ; Bare = Trimmed ),
    string_concat(Bare, "\n.", Whole),
    setup_call_cleanup(open_string(Whole, Stream),
                       ( read_one(Stream, query, Whole, Read, [variable_names(Names)]),
                         read_one(Stream, query, Whole, After, [])
                       ),
                       close(Stream)),
    (   After == end_of_file -> true
    ;   mistake(at(query, 1), "ask one goal at a time, or join goals with commas", [])
    ),
    ( nonvar(Read), Read = (?- Asked) -> Goal = Asked ; Goal = Read ).
