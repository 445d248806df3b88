"""The commands and their options."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, cast

from discant import __version__
from discant.cli.vary_options import vary_options

if TYPE_CHECKING:
    from discant.setting.options import SettingOptions

_SCORE = "notes typed in place, a file, - for standard input, or a cantus such as fux_dorian"
_FORMATS = ".musicxml, .mxl, .mid, .txt, .json, .svg, .png or .html"
_SETTING = ("rules", "species", "cantus_voice", "mode", "key", "meter", "scale", "range")


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="discant", description="Solve, check and query counterpoint from Prolog rules.")
    top.add_argument("--version", action="version", version=f"discant {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, job: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=job, description=job[0].upper() + job[1:] + ".")
        sub.add_argument("--json", action="store_true", help="print JSON")
        return sub

    _search(command("solve", "write counterpoint to a cantus, or fill the ? of a score"), writes=True)
    _search(command("count", "count the solutions exactly"), writes=False)

    check = command("check", "report every broken rule")
    check.add_argument("scores", nargs="+", metavar="SCORE", help=f"{_SCORE}; or a folder")
    _against(check)
    check.add_argument("--template", metavar="FILE", help="hold a melody against a chant template")
    check.add_argument(
        "--model", default="offertories", metavar="FILE|none", help="with --template: the chant model"
    )
    check.add_argument(
        "-o",
        "--output",
        metavar="FILE|DIR/",
        help="a page (.html), a gradebook (.csv), a marked score, or a folder of pages",
    )
    _setting(check)

    repair = command("repair", "change the fewest notes that leave no error")
    repair.add_argument("score", metavar="SCORE", help=_SCORE)
    repair.add_argument("--top", type=int, default=1, metavar="N", help="how many repairs (default 1)")
    repair.set_defaults(all=False)
    for add in (_against, _engine, _model, _output, _setting):
        add(repair)

    why_not = command("why-not", "say which notes can stand in a bar, and why the others cannot")
    why_not.add_argument("score", metavar="SCORE", help=_SCORE)
    why_not.add_argument("--bar", type=int, required=True, metavar="N")
    why_not.add_argument("--beat", type=float, metavar="Q", help="only the note on this quarter, from 1")
    why_not.add_argument("--voice", type=int, metavar="N", help="only this voice")
    for add in (_texture, _time_limit, _setting):
        add(why_not)

    convert = command("convert", "write a score in another format; ? bars become an assignment")
    convert.add_argument("score", metavar="IN", help=_SCORE)
    convert.add_argument("output", metavar="OUT", help=_FORMATS)
    _setting(convert)

    query = command("query", "ask the knowledge base; a prompt when there is no goal")
    query.add_argument("goal", nargs="?", metavar="GOAL", help='a Prolog goal, such as "interval(d4, X, p5)"')
    query.add_argument("--score", nargs="+", action="extend", default=[], help="the scores to ask about")
    query.add_argument("--count", action="store_true", help="print only the number of answers")
    query.add_argument("--template", metavar="FILE", help="the chant template to ask about")
    query.add_argument("--csv", action="store_true", help="print CSV")
    query.add_argument("-o", "--output", metavar="FILE", help="save the answers as .csv or .json")
    _setting(query)

    rules = command("rules", "list a rule set, or show one rule's text and examples")
    rules.add_argument("name", nargs="?", metavar="NAME", help="a rule, a rule set or a rule file")
    rules.add_argument("--test", action="store_true", help="check the rules' breaks and keeps examples")
    _rules(rules)

    train = command("train", "train a style model, or from chants a chant model")
    train.add_argument("paths", nargs="+", metavar="PATH", help="scores, folders, or music21:palestrina")
    train.add_argument("-o", "--output", metavar="FILE", help="where to save the model (JSON)")
    train.add_argument("--order", type=int, metavar="K", help="chants: notes of context, 0 to 4 (default 2)")
    train.add_argument("--backoff", action="store_true", help="chants: back off instead of interpolating")
    train.add_argument("--no-neumes", action="store_true", help="chants: do not model where neumes start")

    _chant(command("chant", "realise chant templates"))
    _template(command("template", "make a template from pitched music, or find a template's patterns"))
    _learn(command("learn", "learn rules from examples"))
    _patterns(command("patterns", "find the sections, themes and subjects that come again"))
    _compose(command("compose", "write a chorale or a mazurka in a given form"))
    _fugue(command("fugue", "write a fugue on a given or an evolved subject"))
    vary_options(command("vary", "develop a melody, by your ratings or toward a goal"))
    return top


def _fugue(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("--subject", metavar="SCORE", help="notes typed in place, or a file (default: evolve one)")
    add("--template", metavar="FILE", help="the plan (default three_voices)")
    add("--key", "--mode", help='such as "C minor" (default: that of the subject, or C major)')
    add("--meter", "--metre", metavar="N/N", help="such as 3/4")
    add("--answer", metavar="auto|real|third", help="real or tonal as the rules say, real, or a third below")
    add("--rules", metavar="NAME|FILE", help="for the counterpoint (default fugue)")
    add("--subject-rules", metavar="NAME|FILE", help="the fitness of a subject (default fugue_subject)")
    add("--population", type=int, metavar="N", help="subjects in a generation (default 10)")
    add("--generations", type=int, metavar="N", help="default 50")
    add("--seed", type=int, default=0, metavar="N")
    _time_limit(sub)
    _output(sub)


def _compose(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add(
        "--corpus",
        default="chorales",
        metavar="chorales|PATH",
        help="Bach's (default), or a folder of scores",
    )
    add("--like", metavar="SCORE", help="take the form of this piece, and leave it out of the corpus")
    add("--bars", type=int, metavar="N", help="with --like: only its first N bars")
    add("--template", metavar="FILE", help="a form: a file, or aaba, bar_form or mazurka")
    add("--key", "--mode", help='such as "C minor" (default: that of the form)')
    add("--meter", "--metre", metavar="N/N", help="such as 3/4 (default: that of the form)")
    add("--rules", metavar="NAME|FILE", help="default: chorale for four voices, mazurka for two staves")
    add("--states", default="pitches", metavar="pitches|spacing", help="a state is a beat and these")
    add("--sample", type=int, default=1, metavar="N", help="how many pieces (default 1)")
    add("--seed", type=int, default=0, metavar="N")
    _time_limit(sub)
    _output(sub)


def _patterns(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("score", metavar="SCORE", help=f"{_SCORE}; or a MIREX point set (.csv)")
    add("--compactness", type=float, default=2 / 3, metavar="X", help="the least, up to 1 (default 2/3)")
    add("--min-points", type=int, default=5, metavar="N", help="the fewest notes of a pattern (default 5)")
    add("--min-bars", type=float, default=0, metavar="N", help="the least length of a pattern")
    add("--top", type=int, metavar="N", help="keep the N best rated")
    add("--plain", action="store_true", help="list all that SIACT finds, with exact occurrences only")
    add("--as-written", action="store_true", help="do not play out repeats")
    add("--meter", "--metre", metavar="N/N", help="such as 3/4, to count the bars of a point set")
    add("-o", "--output", metavar="FILE", help="a page (.html) or .json")


def _learn(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("folder", nargs="?", metavar="DIR", help="a task in Popper's layout: bk.pl, exs.pl and bias.pl")
    add("--good", nargs="+", action="extend", default=[], metavar="PATH", help="accepted scores, or folders")
    add("--bad", nargs="+", action="extend", default=[], metavar="PATH", help="rejected scores, or folders")
    add("--seed", type=int, default=0, metavar="N")
    add("--time-limit", type=float, metavar="S", help="give up after so many seconds (default 900)")
    add("-o", "--output", metavar="FILE", help="where to save the rules (.pl)")
    _setting(sub, "none")


def _chant(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add(
        "templates",
        nargs="+",
        metavar="TEMPLATE",
        help="a file, a folder, or a shipped template such as responsory",
    )
    add("--method", default="exact", metavar="exact|walk", help="exact samples (default), or random walks")
    add("--sample", type=int, metavar="N", help="how many to draw (default 5; 1000 walks)")
    add("--top", type=int, metavar="N", help="keep the N best (default all; 5 walks)")
    add("--seed", type=int, default=0, metavar="N")
    add("--model", default="offertories", metavar="FILE|none", help="the chant model (default offertories)")
    add("--rules", metavar="NAME|FILE", help="rules to add to the template's own")
    add("--together", action="store_true", help="the templates share patterns of one name")
    add("--discover", action="store_true", help="add the patterns that the contours show")
    add("--every-repeat", action="store_true", help="count a pattern's probability at each occurrence")
    add("--drift", action="store_true", help="let melodies lie as high as the model takes them")
    add("-o", "--output", metavar="FILE|DIR/", help=f".gabc, .volpiano, {_FORMATS}; or a folder of gabc")
    _time_limit(sub)


def _template(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("score", metavar="SCORE", help="a chant or a piece; or a chant template (.pl), to find its patterns")
    add("--kind", metavar="contour|form", help="default: contour for one melody, and form for more")
    add("--bars", type=int, metavar="N", help="form: only the first N bars")
    add("--meter", "--metre", metavar="N/N", help="form: another metre than the piece's")
    add("--shortest", type=int, default=20, metavar="N", help="the fewest notes of a pattern (default 20)")
    add("--fixed", type=int, default=2, metavar="N", help="pitches to keep, from first to last (default 2)")
    add("--open", default="neumes", metavar="neumes|syllables|none", help="where the contour is unknown")
    add("-o", "--output", metavar="FILE", help="where to save it (.pl)")


def setting_options(options: Namespace) -> "SettingOptions":
    from discant.setting.options import parse_cantus_voice

    given = {name: value for name in _SETTING if (value := getattr(options, name)) is not None}
    if "cantus_voice" in given:
        given["cantus_voice"] = parse_cantus_voice(given["cantus_voice"])
    return cast("SettingOptions", given)


def _rules(sub: ArgumentParser, default: str = "fux") -> None:
    sub.add_argument(
        "--rules", metavar="NAME|FILE", help=f"fux, palestrina, none or a file (default {default})"
    )


def _setting(sub: ArgumentParser, rules: str = "fux") -> None:
    _rules(sub, rules)
    add = sub.add_argument_group("setting (read from the score unless given)").add_argument
    add("--species", metavar="N", help="1 to 5; or 2,3 with one for each counterpoint")
    add("--cantus-voice", metavar="N|none", help="the voice with the cantus, from 1 at the top")
    add("--mode", help='such as dorian, or "G dorian"')
    add("--key", help='such as "C minor"')
    add("--meter", "--metre", metavar="N/N", help="such as 3/4")
    add("--scale", metavar="NOTES", help='such as "C D E F# G# A#", or chromatic')
    add("--range", metavar="LOW:HIGH", help="of the counterpoint, such as C4:C5 or alto")


def _search(sub: ArgumentParser, writes: bool) -> None:
    """`count` takes the options of `solve`, so that one command line serves both."""
    sub.add_argument("score", metavar="SCORE", help=_SCORE)
    sub.set_defaults(against=None)
    _texture(sub)
    _engine(sub)
    _setting(sub)
    add = sub.add_argument_group(
        "results" if writes else "accepted, but without effect on a count"
    ).add_argument
    add("--top", type=int, default=5, metavar="N", help="how many of the best (default 5)")
    add("--min-distance", type=int, metavar="BARS", help="bars in which any two differ (default: a third)")
    add("--sample", type=int, metavar="N", help="draw N at random, in proportion to 2^-cost")
    add("--uniform", action="store_true", help="with --sample: all solutions equally likely")
    add("--seed", type=int, default=0, metavar="N", help="with --sample (default 0)")
    add("--prove", action="store_true", help="with three voices or more: go on until the best is proved")
    add("--all", action="store_true", help="stream every solution, best first")
    _model(sub)
    if writes:
        _output(sub)


def _texture(sub: ArgumentParser) -> None:
    sub.add_argument("--voices", type=int, metavar="N", help="how many voices in all (default 2)")
    sub.add_argument("--below", action="store_true", help="write below the cantus")


def _engine(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--engine", default="auto", metavar="NAME", help="sweep, cpsat or backtrack (default: chosen)"
    )
    _time_limit(sub)


def _time_limit(sub: ArgumentParser) -> None:
    sub.add_argument("--time-limit", type=float, metavar="S", help="seconds (default 120; none with --all)")


def _model(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--model", default="palestrina", metavar="FILE|none", help="the style model (default palestrina)"
    )


def _output(sub: ArgumentParser) -> None:
    sub.add_argument(
        "-o", "--output", metavar="FILE|DIR/", help=f"{_FORMATS}; the page and JSON hold every result"
    )


def _against(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--against", metavar="ASSIGNMENT", help="take the setting and the given notes from this score"
    )
