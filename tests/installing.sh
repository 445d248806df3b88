#!/usr/bin/env bash
# A wheel and a git+file install of the latest commit both solve from outside the checkout.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone --quiet "$root" source
uv build --quiet --wheel --out-dir wheel source
rm -rf source

for package in wheel/*.whl "git+file://$root"; do
  uv venv --quiet --clear --python "$root/.venv" environment
  uv pip install --quiet --python environment "$package"
  environment/bin/discant solve fux_dorian --species 4 --rules palestrina -o best.musicxml | grep "proved best"
  environment/bin/discant check best.musicxml --rules palestrina -o page.html | grep "^0 errors"
  environment/bin/discant solve "C4 E4 D4 C4" --rules textbook | grep "proved best"
  environment/bin/discant harmonise --chords "C: I IV V I" | grep "proved best"
  environment/bin/discant originality "C4 D4" --corpus music21:bach/bwv180.7 | grep "1 bar"
  environment/bin/discant study "$root/tests/stored/study/answers.csv" | grep "Kendall"
  diff <(cd "$root/solver/discant" && git ls-files '*.js' '*.css' '*.html' '*.txt' | sort) \
    <(cd environment/lib/*/site-packages/discant && find . -regex '.*[.]\(js\|css\|html\|txt\)' -not -path './_*' | cut -c3- | sort)
  environment/bin/discant chant antiphon | grep "exact samples"
  environment/bin/discant template music21:bach/bwv180.7 | grep "span(a, 6, 10)"
  environment/bin/discant fugue --subject "C4/2 G4/2 | E4/2 D4/2 | C4" --seed 1 | grep "cadence"
  environment/bin/discant learn "$root/examples/grandparent" | grep "7 of 7"
done
