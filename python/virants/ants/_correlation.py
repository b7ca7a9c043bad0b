"""How alike an ecosystem's cells are, by their distance."""

import numpy as np
from numpy.typing import NDArray


def correlation(
    cells: NDArray[np.uint8], is_open: NDArray[np.bool_], torus: bool
) -> NDArray[np.float64]:
    """For each distance along a row or a column, from 0 to half of the longer side."""
    species = np.unique(cells[cells > 0])
    covariance = np.zeros(max(cells.shape) // 2 + 1)
    for value in species:
        holds = cells == value
        covariance += _sums_of_products((holds - holds[is_open].mean()) * is_open, torus)
    pairs = np.round(_sums_of_products(is_open.astype(float), torus))
    with np.errstate(invalid="ignore"):
        covariance /= np.where(pairs > 0, pairs, np.nan)
        return np.asarray(covariance / covariance[0])


def _sums_of_products(values: NDArray[np.float64], torus: bool) -> NDArray[np.float64]:
    """For each distance, the sum over the pairs of cells that are so far apart."""
    sums = np.zeros(max(values.shape) // 2 + 1)
    for lines in values, values.T:
        side = lines.shape[1]
        # A Fourier transform wraps around, unless the line is padded with zeros.
        length = side if torus else 2 * side
        power = (np.abs(np.fft.rfft(lines, length)) ** 2).sum(axis=0)
        distances = min(side // 2 + 1 if torus else side, len(sums))
        sums[:distances] += np.fft.irfft(power, length)[:distances]
    return sums
