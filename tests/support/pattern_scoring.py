"""The three-layer F1 of MIREX's Discovery of Repeated Themes & Sections, and point sets to be scored by it."""

from statistics import fmean


def three_layer_f1(reference, estimate):
    """Each is a list of patterns, a pattern a list of occurrences, and an occurrence a set of points."""

    def of_points(wanted, given):
        return 2 * len(wanted & given) / (len(wanted) + len(given))

    return _best_matches(reference, estimate, lambda wanted, given: _best_matches(wanted, given, of_points))


def _best_matches(wanted, given, likeness):
    if not wanted or not given:
        return 0.0
    table = [[likeness(a, b) for b in given] for a in wanted]
    recall, precision = fmean(map(max, table)), fmean(map(max, zip(*table, strict=True)))
    return 2 * precision * recall / (precision + recall) if recall else 0.0


def point_sets(found):
    """What `discant.patterns` gave, in that form."""
    return [[set(found.points(each)) for each in pattern.occurrences] for pattern in found.patterns]


def ontime(onset):
    return round(float(onset), 5)


def point_rows(notes):
    """A MIREX file, from pairs of a staff and a note."""
    rows = sorted(
        (ontime(note.onset), note.pitch.midi, note.pitch.place + 32, ontime(note.duration), staff)
        for staff, note in notes
    )
    return "".join(",".join(map(str, row)) + "\n" for row in rows)
