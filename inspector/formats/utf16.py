"""Offsets as JavaScript counts them, in UTF-16 units."""

import re
from bisect import bisect_left

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Units:
    """Converts the offsets of one text."""

    def __init__(self, text: str) -> None:
        self._wide = [match.start() for match in _TWO_UNITS.finditer(text)]
        self._wide_in_units = [at + before for before, at in enumerate(self._wide)]

    def of(self, code_points: int) -> int:
        return code_points + bisect_left(self._wide, code_points)

    def to_code_points(self, units: int) -> int:
        return units - bisect_left(self._wide_in_units, units)
