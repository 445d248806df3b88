"""The statistics of `study`. All the answers here are scripted."""

import json
import random

import numpy as np
import pytest
from scipy import stats

import discant
from discant.tasks.study.significance import concordance_test, least_above_chance, t_test

HEADING = "listener,stimulus,source,guess,success,pleasure"
SMALL = f"""{HEADING}
scripted 1,a,human,human,6,5
scripted 1,b,human,human,7,5
scripted 1,c,computer,human,4,4
scripted 1,d,computer,computer,2,3
scripted 2,a,human,computer,5,5
scripted 2,b,human,human,5,6
scripted 2,c,computer,computer,3,2
scripted 2,d,computer,computer,1,2
"""


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "answers.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "answers.csv"

    return save


def table(ratings, real, rights=None, more="", extra=lambda listener, piece: ""):
    """A listener is right on the first so many pieces, and the first `real` are by people."""
    lines = [HEADING + more]
    for listener, own in enumerate(ratings):
        for piece, rating in enumerate(own):
            source, other = ("human", "computer") if piece < real else ("computer", "human")
            guess = source if not rights or piece < rights[listener] else other
            lines.append(f"scripted {listener},p{piece:02},{source},{guess},{rating},{rating}{extra(listener, piece)}")  # fmt: skip
    return "\n".join(lines)


def drawn(listeners, pieces, seed=0):
    draw = random.Random(seed)
    return np.array([draw.sample([1, 7, *draw.choices(range(1, 8), k=pieces - 2)], pieces) for _ in range(listeners)])  # fmt: skip


@pytest.mark.one_in(4)
@pytest.mark.parametrize("seed", range(20))
def test_the_statistics_are_scipys(seed, saved):
    draw = random.Random(seed)
    listeners, pieces = draw.randint(3, 30), draw.randint(5, 18)
    ratings, real = drawn(listeners, pieces, seed), draw.randint(2, pieces - 2)
    rights = [draw.randint(0, pieces) for _ in ratings]
    heading, *lines = table(ratings, real, rights).splitlines()
    draw.shuffle(lines)
    found = json.loads(discant.to_json(discant.study(saved("\n".join([heading, *lines])))))

    friedman, means = stats.friedmanchisquare(*ratings.T), ratings.mean(axis=0)
    higher = stats.ttest_ind(means[:real], means[real:], alternative="greater")
    single = stats.ttest_ind(ratings[:, :real].ravel(), ratings[:, real:].ravel(), alternative="greater")
    expected = {
        "kendall_w": friedman.statistic / listeners / (pieces - 1),
        "chi_square": friedman.statistic,
        "chi_square_p": friedman.pvalue,
        "t": higher.statistic,
        "t_df": higher.df,
        "t_p": higher.pvalue,
        "t_p_two_sided": stats.ttest_ind(means[:real], means[real:]).pvalue,
        "above_chance": sum(stats.binomtest(k, pieces, alternative="greater").pvalue < 0.05 for k in rights),
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-9)
    assert found["unaveraged"] == pytest.approx({"t": single.statistic, "df": single.df, "p": single.pvalue})
    assert [each["success"]["mean"] for each in found["stimuli"]] == pytest.approx(means)
    assert [each["success"]["deviation"] for each in found["stimuli"]] == pytest.approx(
        ratings.std(0, ddof=1)
    )


@pytest.mark.parametrize(("w", "chi_square"), [(0.262, 72), (0.674, 185)])
def test_the_papers_concordance(w, chi_square):
    test = concordance_test(w, listeners=25, pieces=12)
    assert (round(test.chi_square), test.df, test.p < 0.001) == (chi_square, 11, True)


def test_the_papers_t_tests_are_one_sided():
    assert t_test(11.32, 10).p < t_test(6.07, 10).p < 0.001
    assert t_test(1.70, 298).p < 0.05 < t_test(1.70, 298).p_two_sided


@pytest.mark.parametrize(
    ("best", "recognising", "uniform", "above"),
    [([10] * 4 + [11], 9, 0, 5), ([10] * 7 + [11] * 3 + [12] * 6, 6, 1, 16)],
    ids=["Bach", "Chopin"],
)
def test_the_papers_counts_of_listeners(best, recognising, uniform, above, saved):
    ratings = [*drawn(25 + recognising, 12), *[[4] * 12] * uniform]
    rights = best + [9] * (25 - len(best)) + [12] * (recognising + uniform)
    knows = lambda listener, piece: f",{25 <= listener < 25 + recognising and piece == 0}"  # noqa: E731
    path = saved(table(ratings, 6, rights, ",recognised", knows))
    found = discant.study(path)
    assert (len(found.listeners), found.above_chance, least_above_chance(12)) == (25, above, 10)
    assert [each.excluded for each in found.excluded] == ["recognised"] * recognising + ["uniform"] * uniform
    assert (found.concordance.df, found.t_test.df, found.unaveraged_t_test.df) == (11, 10, 298)
    assert len(discant.study(path, exclusions=False).listeners) == len(ratings)


def test_who_did_not_finish_is_set_aside_and_who_knows_a_made_piece_is_not(saved):
    text = table([[6, 5, 2], [7, 4, 3], [6, 5]], 2, None, ",recognised", lambda _, piece: f",{piece == 2}")
    for exclusions in (True, False):
        (excluded,) = discant.study(saved(text), exclusions=exclusions).excluded
        assert (excluded.name, excluded.excluded) == ("scripted 2", "unfinished")


@pytest.mark.parametrize(
    ("years", "groups"),
    [
        ([0, 2, 8, 12], {"0 to 2 years": 2, "8 to 12 years": 2}),
        ([1, 10, 10, 10], {"1 year": 1, "10 years": 3}),
        ([0, 0, 0, 5], {"0 years": 3, "5 years": 1}),
        ([3, "", 9, ""], {"3 years": 1, "9 years": 1}),
        ([3, 3, 3, 3], {}),
    ],
)
def test_the_split_by_training(years, groups, saved):
    found = discant.study(saved(table(drawn(4, 6), 3, None, ",training", lambda who, _: f",{years[who]}")))
    assert {group.label: len(group.listeners) for group in found.by_training} == groups


@pytest.mark.parametrize(
    ("ratings", "real", "said"),
    [
        ([[6, 2]], 1, "There is no Kendall's W"),
        ([[6, 6, 2, 2]] * 2, 2, "There is no t-test"),
        ([[6, 5], [4, 2]], 2, "There is no t-test"),
        ([[4, 4], [5, 5]], 1, "No listener is left"),
        ([[4]], 1, "nobody can be shown"),
        ([[1, 2, 3, 4], [4, 3, 1, 2]], 2, "On the single ratings"),
    ],
)
def test_what_cannot_be_computed_is_said(ratings, real, said, saved, command, tmp_path):
    path = saved(table(ratings, real))
    assert said in command("study", path, "-o", tmp_path / "report.html")[1]
    assert "NaN" not in command("study", path, "--json")[1]


@pytest.mark.parametrize(
    "text",
    [
        SMALL.replace(",", ";"),
        SMALL.replace(",", "\t"),
        SMALL.replace(",", " , "),
        SMALL.replace("human", "Human").replace(HEADING, HEADING.upper()),
        "\ufeff" + SMALL.replace("\n", "\r\n"),
        "Our test, in May\n\n" + SMALL.replace("\n", "\n\n") + ",,,,,\n",
        "sep=;\n" + SMALL.replace(",", ";").replace("\n", ",0;\n").replace("pleasure,0", "pleasure"),
        "\n".join(",".join(f'"{cell}"' for cell in line.split(",")[::-1]) for line in SMALL.splitlines()),
        SMALL.replace("scripted 2,a", f"\ufeff{HEADING}\nscripted 2,a"),
        SMALL.replace("scripted 2,b", "Scripted 2,B"),
    ],
)
def test_a_file_as_people_save_it(text, saved):
    assert discant.to_json(discant.study(saved(text))) == discant.to_json(discant.study(saved(SMALL)))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", ":1: the heading lacks listener"),
        (HEADING, " holds no answers yet"),
        ("A title\n" + SMALL.replace("guess", "vote"), ":2: the heading lacks guess;"),
        (SMALL.replace("pleasure", "pleasure,Success"), ":1: two columns are called success"),
        (SMALL.replace("7,5", "8,5"), ":3: success is '8', but must be a number from 1 to 7"),
        (SMALL.replace("7,5", "nan,5"), ":3: success is 'nan'"),
        (SMALL.replace("7,5", "7"), ":3: pleasure is empty"),
        (SMALL.replace("7,5", "6,5,5"), ":3: this row has more cells than the heading"),
        (SMALL.replace("7,5", '"7,5'), ":3: this row cannot be read"),
        (SMALL.replace("human,6", "Bach,6"), ":2: guess is 'Bach', but must be human or computer"),
        (SMALL.replace("2,b,", "2,a,"), ":7: scripted 2 has already answered on a in line 6"),
        (
            SMALL.replace("2,b,human", "2,b,computer"),
            ":7: the source of b is computer here, but human in line 3",
        ),
        (SMALL.replace("2,b,human", "2,a,computer"), ":7: the source of a is computer here"),
        (SMALL.replace("scripted 2,b", ",b"), ":7: listener is empty"),
        (
            f"{HEADING},format\nx,a,human,human,1,2,discant-study 2",
            ":2: this row is of the format discant-study 2",
        ),
        (SMALL.replace("2,b", "2,é").encode("cp1252"), ":7: not UTF-8 text"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, complaint, saved, command):
    status, _, said = command("study", saved(text))
    assert status == 2
    assert f"answers.csv{complaint}" in said


def test_the_page_keeps_text_as_text(saved, command, tmp_path):
    text = table(drawn(2, 4), 2, None, ",comment,faulty_bars", lambda *_: ",<img src=x>,2 5")
    path = saved(text.replace("p01", "<b>p01"))
    assert command("study", path, "-o", tmp_path / "report.html")[0] == 0
    page = (tmp_path / "report.html").read_text()
    assert "&lt;img src=x&gt;" in page and "<img" not in page and "<b>p01" not in page
    assert page.count('<figure class="chart">') == 4 and "2 (2), 5 (2)" in page


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["answers.csv", "--tempo", "60"], "--tempo is for serving"),
        (["answers.csv", "-o", "answers.csv"], "must be one of .html, .json"),
        (["."], "is a folder"),
        (["real", "made"], "say where the answers go"),
        (["real", "made", "-o", "new.csv", "--no-exclusions"], "is for the report"),
    ],
)
def test_options_of_the_other_job_are_refused(arguments, complaint, saved, command, monkeypatch):
    monkeypatch.chdir(saved(SMALL).parent)
    status, _, said = command("study", *arguments)
    assert (status, complaint in said) == (2, True)
