"""A value with the chance of the bonus riding on it, so that one pass works out both.

A pair is two float32 in a complex64: the chance is its real part, and the points its imaginary part. Sums and averages
treat the two alike. Read as one integer, the points are its high half, so the greater of two pairs is the one with
more points, and brings its own chance along: the chance follows best play.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

PAIR = np.dtype("<c8")
_FLOAT = np.dtype("<f4")


def one_point(dtype: np.dtype[Any]) -> Any:
    return dtype.type(1j if dtype == PAIR else 1)


def one_bonus(dtype: np.dtype[Any]) -> Any:
    """What earning the bonus adds beside its points."""
    return dtype.type(dtype == PAIR)


def floats(array: NDArray[Any]) -> NDArray[np.float32]:
    """The same memory, for arithmetic."""
    return array.view(_FLOAT)


def ranks(array: NDArray[Any]) -> NDArray[np.signedinteger[Any]]:
    """The same memory, for comparing. Floats that are not negative sort as their bits do, and above any that is."""
    return array.view(f"<i{array.itemsize}")
