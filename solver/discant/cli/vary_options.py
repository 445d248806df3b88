"""The options of `discant vary`."""

from argparse import ArgumentParser


def vary_options(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("score", metavar="SCORE", help="a melody: a file or notes typed in place; or a session to resume")
    add("--toward", metavar="SCORE", help="evolve it into this melody, with no listener")
    add("--voice", type=int, metavar="N", help="the voice that has the melody (default 1, the top)")
    add("--bars", type=int, metavar="N", help="only its first N bars")
    add("--key", help='such as "C minor" (default: estimated)')
    add("--mode", help='such as dorian, or "G dorian"')
    add("--scale", metavar="NOTES", help='the only notes of variations, such as "C D E G A", or chromatic')
    add("--meter", "--metre", metavar="N/N", help="such as 3/4")
    add("--rules", metavar="NAME|FILE", help="melody (default), none or a file")
    add("-o", "--output", metavar="FILE|DIR/", help="a score file for the best; .html, .json or DIR/ for all")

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
