"""The commands and their options.

An option has the name of a keyword of its command's function. Only those that the user gives are passed on,
so a default stands in the function alone, and `{default}` brings it into the help.
"""

import inspect
from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

import discant
from discant.limits import TIME_LIMIT

_SCORE = "notes typed in place, a file, - for standard input, or a cantus such as fux_dorian"
_FORMATS = ".musicxml, .mxl, .mid, .txt, .json, .svg, .png or .html"
_RULES = "fux, palestrina, harmony, chorale, none or a file (default {default})"
_AMERICAN = {"analyse": "analyze", "harmonise": "harmonize"}
_WITH_DEFAULTS = {"count": "solve", "study": "serve_study"}
"""The function that has a command's defaults, where it is not the one of that name."""
_RESULTS = f"{_FORMATS}; the page and JSON hold every result"


def defaults_of(function: Callable[..., object]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each.default for each in parameters if each.default is not each.empty}


class _OneOrSeveral(Action):
    """The value of an option that is given once, and a list if it is repeated."""

    def __call__(self, _: ArgumentParser, given: Namespace, value: Any, flag: str | None = None) -> None:
        earlier = getattr(given, self.dest, [])
        values = [earlier, value] if isinstance(earlier, str) else [*earlier, value]
        setattr(given, self.dest, values if values[1:] else value)


class _Once(Action):
    def __call__(self, parser: ArgumentParser, given: Namespace, value: Any, flag: str | None = None) -> None:
        if getattr(given, self.dest, None):
            parser.error(f"{flag} is given twice; run the command once for each file")
        setattr(given, self.dest, value)


class _Command(ArgumentParser):
    def format_help(self) -> str:
        """Only help needs the defaults, and loading a function takes long."""
        from discant.setting.options import Options

        name = self.prog.split()[-1].replace("-", "_")
        function = getattr(discant, _WITH_DEFAULTS.get(name, name))
        defaults = {"rules": Options.rules} | defaults_of(function)
        for action in self._actions:
            if action.help and "{default}" in action.help:
                action.help = action.help.format(default=defaults[action.dest])
        return super().format_help()


def parser(first_word: str = "") -> ArgumentParser:
    """If the first word of the command line names a command, the others are left out, to save time."""
    top = ArgumentParser(prog="discant", description="Solve, check and query counterpoint from Prolog rules.")
    top.add_argument("--version", action="version", version=f"discant {discant.__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND", parser_class=_Command)
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        job, add_options = _COMMANDS[name]
        sentence = job[0].upper() + job[1:] + "."
        aliases = [_AMERICAN[name]] if name in _AMERICAN else []
        sub = commands.add_parser(
            name, aliases=aliases, help=job, description=sentence, argument_default=SUPPRESS
        )
        sub.set_defaults(command=name)
        sub.add_argument("--json", dest="as_json", action="store_true", default=False, help="print JSON")
        add_options(sub)
    return top


def _check(sub: ArgumentParser) -> None:
    sub.add_argument("scores", nargs="+", metavar="SCORE", help=f"{_SCORE}; or a folder")
    _against(sub)
    sub.add_argument("--template", metavar="FILE", help="hold a melody against a chant template")
    sub.add_argument("--model", metavar="FILE|none", help="with --template: the chant model")
    _output(sub, "a page (.html), a gradebook (.csv), a marked score, or a folder of pages")
    _setting(sub)


def _repair(sub: ArgumentParser) -> None:
    sub.add_argument("score", metavar="SCORE", help=_SCORE)
    sub.add_argument("--top", type=int, metavar="N", help="how many repairs (default {default})")
    for add in (_against, _engine, _model, _output, _setting):
        add(sub)


def _harmonise(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add(
        "score",
        nargs="?",
        metavar="SCORE",
        help="a tune, a bass or a partly written score: a file, or notes typed in place",
    )
    add("--chords", metavar="NUMERALS", help='a progression in place of a score, such as "C: I vi ii6 V7 I"')
    add("--given", type=str.lower, metavar="soprano|bass", help="keep only this voice of the score")
    _rules(sub, "harmony (default), chorale or a file")
    add("--key", "--mode", help='such as "C minor" (default: read from the notes)')
    add("--meter", "--metre", metavar="N/N", help="such as 3/4")
    add("--top", type=int, metavar="N", help="how many of the best (default {default})")
    add("--min-distance", type=int, metavar="BARS", help="bars in which any two differ (default: half)")
    add("--sample", type=int, metavar="N", help="draw N at random, the better ones more often")
    add("--seed", type=int, metavar="N", help="default {default}")
    add("--staves", type=int, metavar="N", help="2 engraves it as in a hymn book (default {default})")
    add("--model", metavar="FILE", help="a model of harmony in place of the shipped one")
    _time_limit(sub)
    _output(sub)


def _why_not(sub: ArgumentParser) -> None:
    sub.add_argument("score", metavar="SCORE", help=_SCORE)
    sub.add_argument("--bar", type=int, required=True, metavar="N")
    sub.add_argument("--beat", type=float, metavar="Q", help="only the note on this quarter, from 1")
    sub.add_argument("--voice", type=int, metavar="N", help="only this voice")
    for add in (_texture, _time_limit, _setting):
        add(sub)


def _convert(sub: ArgumentParser) -> None:
    sub.add_argument("score", metavar="IN", help=_SCORE)
    sub.add_argument(
        "path",
        metavar="OUT",
        help=f"{_FORMATS}; .rntxt for its numerals; or .pl, to ask about it in plain SWI-Prolog",
    )
    sub.add_argument(
        "--staves", type=int, metavar="N", help="2 puts four voices on two staves, as in a hymn book"
    )
    _setting(sub)


def _query(sub: ArgumentParser) -> None:
    sub.add_argument("goal", nargs="?", metavar="GOAL", help='a Prolog goal, such as "interval(d4, X, p5)"')
    sub.add_argument(
        "--score", dest="scores", nargs="+", action="extend", metavar="SCORE", help="the scores to ask about"
    )
    sub.add_argument("--count", action="store_true", help="print only the number of answers")
    sub.add_argument("--template", metavar="FILE", help="the chant template to ask about")
    sub.add_argument("--csv", action="store_true", help="print CSV")
    _output(sub, "save the answers as .csv or .json", "FILE")
    _setting(sub)


def _rules_command(sub: ArgumentParser) -> None:
    sub.add_argument("name", nargs="?", metavar="NAME", help="a rule, a rule set or a rule file")
    sub.add_argument("--test", action="store_true", help="check the rules' breaks and keeps examples")
    sub.add_argument("--profile", metavar="SCORE", help="show which rules are slow to solve there, and why")
    for add in (_texture, _time_limit, _setting):
        add(sub)


def _train(sub: ArgumentParser) -> None:
    sub.add_argument("scores", nargs="+", metavar="PATH", help="scores, folders, or music21:palestrina")
    _output(sub, "where to save the model (JSON)", "FILE")
    sub.add_argument("--order", type=int, metavar="K", help="chants: notes of context, 0 to 4 (default 2)")
    sub.add_argument("--backoff", action="store_true", help="chants: back off instead of interpolating")
    sub.add_argument(
        "--no-neumes", dest="neumes", action="store_false", help="chants: do not model where neumes start"
    )
    sub.add_argument("--credit", metavar="TEXT", help="analyses: whose they are, to be kept in the model")


def _fugue(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("--subject", metavar="SCORE", help="notes typed in place, or a file (default: evolve one)")
    add("--voices", type=int, metavar="2|3|4", help="how many (default: three, or as the plan has)")
    add("--template", metavar="FILE", help="the plan (default: the shipped one for so many voices)")
    add("--tempo", type=float, metavar="N", help="quarters a minute (default: to suit the subject)")
    add("--key", "--mode", help='such as "C minor" (default: that of the subject, or C major)')
    add("--meter", "--metre", metavar="N/N", help="such as 3/4")
    add("--answer", metavar="auto|real|third", help="real or tonal as the rules say, real, or a third below")
    _rules(sub, "for the counterpoint (default {default})")
    _rules(sub, "the fitness of a subject (default {default})", "--subject-rules")
    add("--population", type=int, metavar="N", help="subjects in a generation (default {default})")
    add("--generations", type=int, metavar="N", help="default {default}")
    add("--seed", type=int, metavar="N")
    _time_limit(sub)
    _output(sub)


def _compose(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("--corpus", metavar="chorales|PATH", help="Bach's (default), or a folder of scores")
    add("--like", metavar="SCORE", help="take the form of this piece, and leave it out of the corpus")
    add("--bars", type=int, metavar="N", help="with --like: only its first N bars")
    add("--template", metavar="FILE", help="a form: a file, or aaba, bar_form or mazurka")
    add("--key", "--mode", help='such as "C minor" (default: that of the form)')
    add("--meter", "--metre", metavar="N/N", help="such as 3/4 (default: that of the form)")
    _rules(sub, "default: hymn for four voices, mazurka for two staves")
    add("--states", metavar="pitches|spacing", help="a state is a beat and these")
    add("--sample", type=int, metavar="N", help="how many pieces (default {default})")
    add("--seed", type=int, metavar="N")
    _time_limit(sub)
    _output(sub)


def _originality(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("score", metavar="SCORE", help=_SCORE)
    add("--corpus", metavar="PATH", help="a score, or a folder of scores (default: all of music21's Bach)")
    add("--meter", "--metre", metavar="N/N", help="of the score, such as 3/4")
    add(
        "--windows",
        "--window",
        type=int,
        nargs="+",
        action="extend",
        metavar="BARS",
        help="default: 1 2 4 8 16",
    )
    add("--others", action="store_true", help="leave the score itself out of the corpus")
    _time_limit(sub)
    _output(sub, "a page (.html) or .json", "FILE")


def _analyse(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add(
        "scores",
        nargs="+",
        metavar="SCORE",
        help="notes typed in place, a file, a folder, or - for standard input",
    )
    add("--key", "--mode", help='the home key, such as "C minor" (default: read from the notes)')
    add("--meter", "--metre", metavar="N/N", help="such as 3/4")
    add("--model", metavar="FILE", help="a model of harmony in place of the shipped one")
    _rules(sub, "only their declarations count here (default {default})")
    _output(sub, "a page (.html), RomanText (.rntxt), .json, a score with numerals, or a folder of RomanText")


def _patterns(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("score", metavar="SCORE", help=f"{_SCORE}; or a MIREX point set (.csv)")
    add("--compactness", type=float, metavar="X", help="the least, up to 1 (default 2/3)")
    add("--min-points", type=int, metavar="N", help="the fewest notes of a pattern (default {default})")
    add("--min-bars", type=float, metavar="N", help="the least length of a pattern")
    add("--top", type=int, metavar="N", help="keep the N best rated")
    add("--plain", action="store_true", help="list all that SIACT finds, with exact occurrences only")
    add("--as-written", action="store_true", help="do not play out repeats")
    add("--meter", "--metre", metavar="N/N", help="such as 3/4, to count the bars of a point set")
    _output(sub, "a page (.html) or .json", "FILE")


def _learn(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("folder", nargs="?", metavar="DIR", help="a task in Popper's layout: bk.pl, exs.pl and bias.pl")
    add("--good", nargs="+", action="extend", metavar="PATH", help="accepted scores, or folders")
    add("--bad", nargs="+", action="extend", metavar="PATH", help="rejected scores, or folders")
    add("--seed", type=int, metavar="N")
    add("--time-limit", type=float, metavar="S", help="give up after so many seconds (default 900)")
    _output(sub, "where to save the rules (.pl)", "FILE")
    _setting(sub, "none")


def _chant(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add(
        "templates",
        nargs="+",
        metavar="TEMPLATE",
        help="a file, a folder, or a shipped template such as responsory",
    )
    add(
        "--method",
        metavar="exact|walk|consensus",
        help="exact samples (default), random walks, or the melody with most pitches likely right",
    )
    add("--sample", type=int, metavar="N", help="how many to draw (default 5; 1000 walks)")
    add("--top", type=int, metavar="N", help="keep the N best (default all; 5 walks)")
    add("--seed", type=int, metavar="N")
    add("--model", metavar="FILE|none", help="the chant model (default offertories)")
    _rules(sub, "rules to add to the template's own")
    add("--together", action="store_true", help="the templates share patterns of one name")
    add("--discover", action="store_true", help="add the patterns that the contours show")
    add("--every-repeat", action="store_true", help="count a pattern's probability at each occurrence")
    add("--drift", action="store_true", help="let melodies lie as high as the model takes them")
    _output(sub, f".gabc, .volpiano, {_FORMATS}; or a folder of gabc")
    _time_limit(sub)


def _template(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("score", metavar="SCORE", help="a chant or a piece; or a chant template (.pl), to find its patterns")
    add("--kind", metavar="contour|form", help="default: contour for one melody, and form for more")
    add("--bars", type=int, metavar="N", help="form: only the first N bars")
    add("--meter", "--metre", metavar="N/N", help="form: another metre than the piece's")
    add("--shortest", type=int, metavar="N", help="the fewest notes of a pattern (default {default})")
    add("--fixed", type=int, metavar="N", help="pitches to keep, from first to last (default {default})")
    add("--open", metavar="neumes|syllables|none", help="where the contour is unknown")
    _output(sub, "where to save it (.pl)", "FILE")


def _vary(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("score", metavar="SCORE", help="a melody: a file or notes typed in place; or a session to resume")
    add("--toward", metavar="SCORE", help="evolve it into this melody, with no listener")
    add("--voice", type=int, metavar="N", help="the voice that has the melody (default 1, the top)")
    add("--bars", type=int, metavar="N", help="only its first N bars")
    add("--key", help='such as "C minor" (default: estimated)')
    add("--mode", help='such as dorian, or "G dorian"')
    add("--scale", metavar="NOTES", help='the only notes of variations, such as "C D E G A", or chromatic')
    add("--meter", "--metre", metavar="N/N", help="such as 3/4")
    _rules(sub, "melody (default), none or a file")
    _output(sub, "a score file for the best; .html, .json or DIR/ for all")

    add = sub.add_argument_group("the search").add_argument
    add("--seed", type=int, metavar="N", help="default 0")
    add("--population", type=int, metavar="N", help="default 100; 16 toward a goal")
    add("--clusters", type=int, metavar="N", help="melodies to rate in each generation (default 5)")
    add("--mutation", type=float, metavar="X", help="the chance that a child is mutated (default 0.8)")
    add("--weights", metavar="P,I,R,RI,REL[,RHYTHM]", help="of the similarity that clusters melodies")
    add("--generations", type=int, metavar="N", help="toward a goal: stop after so many")
    add("--time-limit", type=float, metavar="S", help="toward a goal: seconds (default 120)")

    rating = sub.add_argument_group("rating")
    add = rating.add_argument
    add(
        "--session",
        metavar="FILE|none",
        help="where ratings are saved, or resumed from (default: that of the same command, or a new file)",
    )
    add("--no-browser", action="store_true", help="print the page's address, but do not open it")
    add = rating.add_mutually_exclusive_group().add_argument
    add("--page", action="store_true", help="rate on a page (the default in a terminal)")
    add("--terminal", action="store_true", help="rate in the terminal (the default when input is piped)")


def _workbench(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("score", nargs="?", metavar="SCORE", help=f"what to start from: {_SCORE}")
    add("--class", dest="class_folder", metavar="DIR/", help="set it as a task, and save the hand-ins here")
    add("--host", metavar="NAME", help="with --class: serve other computers too, such as 0.0.0.0")
    add("--port", type=int, metavar="N", help="default: the same as last time, or any that is free")
    add("--no-browser", action="store_true", help="print the address, but do not open it")
    _texture(sub)
    _setting(sub)


def _study(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("answers", metavar="REAL/|ANSWERS", help="a folder of scores by people; or a .csv file, to report on")
    add("made", nargs="?", metavar="MADE/", help="a folder of scores by computer")
    _output(sub, "the .csv file that answers are added to; or for the report, .html or .json", "FILE")

    add = sub.add_argument_group("serving a test").add_argument
    add("--style", metavar="TEXT", help='what the pieces are judged as, such as "Bach\'s chorales"')
    add("--tempo", type=float, metavar="N", help="quarters a minute, for all pieces (default {default})")
    add("--bars", type=int, metavar="N", help="play only the first N bars of each")
    add("--host", metavar="NAME", help="serve other computers too, such as 0.0.0.0")
    add("--port", type=int, metavar="N", help="default: the same as last time, or any that is free")
    add("--no-browser", action="store_true", help="print the address, but do not open it")

    add = sub.add_argument_group("the report").add_argument
    add("--no-exclusions", dest="exclusions", action="store_false", help="count every listener who finished")


def _rules(sub: ArgumentParser, choices: str, flag: str = "--rules") -> None:
    sub.add_argument(
        flag, action=_OneOrSeveral, metavar="NAME|FILE", help=f"{choices}; repeat it for several"
    )


def _setting(sub: ArgumentParser, rules: str = "{default}") -> None:
    _rules(sub, _RULES.format(default=rules))
    add = sub.add_argument_group("setting (read from the score unless given)").add_argument
    add("--species", metavar="N", help="1 to 5; or 2,3 with one for each counterpoint")
    add("--cantus-voice", metavar="N|none", help="the voice with the cantus, from 1 at the top")
    add("--mode", help='such as dorian, or "G dorian"')
    add("--key", help='such as "C minor"')
    add("--meter", "--metre", metavar="N/N", help="such as 3/4")
    add("--scale", metavar="NOTES", help='such as "C D E F# G# A#", or chromatic')
    add("--range", metavar="LOW:HIGH", help="of the counterpoint, such as C4:C5 or alto")
    add("--choose", action="append", metavar="KEY=VALUE", help="fix a choice of the rules, such as delay=4")


def _search(sub: ArgumentParser, writes: bool) -> None:
    """`count` takes the options of `solve`, so that one command line serves both."""
    sub.add_argument("score", metavar="SCORE", help=_SCORE)
    _texture(sub)
    _engine(sub)
    _setting(sub)
    title = "results" if writes else "accepted, but without effect on a count"
    add = sub.add_argument_group(title).add_argument
    add("--top", type=int, metavar="N", help="how many of the best (default {default})")
    add("--min-distance", type=int, metavar="BARS", help="bars in which any two differ (default: half)")
    add("--sample", type=int, metavar="N", help="draw N at random, in proportion to 2^-cost")
    add("--uniform", action="store_true", help="with --sample: all solutions equally likely")
    add("--seed", type=int, metavar="N", help="with --sample (default {default})")
    add("--prove", action="store_true", help="with three voices or more: go on until the best is proved")
    add("--all", action="store_true", help="stream every solution, best first")
    _model(sub)
    if writes:
        _output(sub)


def _texture(sub: ArgumentParser) -> None:
    sub.add_argument("--voices", type=int, metavar="N", help="how many voices in all (default 2)")
    sub.add_argument("--below", action="store_true", help="write below the cantus")


def _engine(sub: ArgumentParser) -> None:
    sub.add_argument("--engine", metavar="NAME", help="sweep, cpsat or backtrack (default: chosen)")
    _time_limit(sub)


def _time_limit(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--time-limit", type=float, metavar="S", help=f"seconds (default {TIME_LIMIT:g}; none with --all)"
    )


def _model(sub: ArgumentParser) -> None:
    sub.add_argument("--model", metavar="FILE|none", help="the style model (default {default})")


def _output(sub: ArgumentParser, kinds: str = _RESULTS, metavar: str = "FILE|DIR/") -> None:
    sub.add_argument("-o", "--output", action=_Once, metavar=metavar, help=kinds)


def _against(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--against", metavar="ASSIGNMENT", help="take the setting and the given notes from this score"
    )


_COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None]]] = {
    "workbench": ("write, hear and be marked in a browser", _workbench),
    "solve": ("write counterpoint to a cantus, or fill the ? of a score", partial(_search, writes=True)),
    "count": ("count the solutions exactly", partial(_search, writes=False)),
    "check": ("report every broken rule", _check),
    "repair": ("change the fewest notes that leave no error", _repair),
    "harmonise": ("write four parts to a tune, a bass or a progression", _harmonise),
    "why-not": ("say which notes can stand in a bar, and why the others cannot", _why_not),
    "convert": ("write a score in another format; ? bars become an assignment", _convert),
    "query": ("ask the knowledge base; a prompt when there is no goal", _query),
    "rules": ("list a rule set, or show one rule's text and examples", _rules_command),
    "train": ("train a model of style, of chant, or from analyses one of harmony", _train),
    "chant": ("realise chant templates", _chant),
    "template": ("make a template from pitched music, or find a template's patterns", _template),
    "learn": ("learn rules from examples", _learn),
    "analyse": ("name the keys, chords, cadences and notes outside the chord", _analyse),
    "patterns": ("find the sections, themes and subjects that come again", _patterns),
    "compose": ("write a chorale or a mazurka in a given form", _compose),
    "originality": ("say how near each passage comes to one of a corpus", _originality),
    "fugue": ("write a fugue on a given or an evolved subject", _fugue),
    "vary": ("develop a melody, by your ratings or toward a goal", _vary),
    "study": ("serve a blind listening test, or give its statistics", _study),
}
