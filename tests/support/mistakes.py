"""Mistakes in rule files."""

import pytest

import discant


def assert_refused(score, path, line, cause):
    with pytest.raises(discant.RuleError) as caught:
        discant.check(score, rules=path)
    assert f"mine.pl:{line}: " in str(caught.value)
    assert cause in str(caught.value)
