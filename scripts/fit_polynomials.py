"""Print the coefficients of codegen/approximations.py."""

import numpy as np
from scipy import special


def fit(function, low, high, degree, weight=np.ones_like):
    """Lawson's iteration: least squares, weighted again by the error, tends to the minimax fit."""
    x = (low + high) / 2 + (high - low) / 2 * np.cos(np.pi * (np.arange(4000) + 0.5) / 4000)
    y, emphasis = function(x), np.ones_like(x)
    for _ in range(200):
        found = np.polynomial.Polynomial.fit(x, y, degree, w=weight(x) * np.sqrt(emphasis))
        emphasis *= np.abs(found(x) - y) * weight(x)
        emphasis /= emphasis.sum()
    return tuple(float(f"{each:.9g}") for each in found.convert().coef)


FITS = {
    "EXP": fit(lambda r: (np.expm1(r) - r) / r**2, -np.log(2) / 2, np.log(2) / 2, 4, np.abs),
    "LOG": fit(lambda f: (np.log1p(f) - f) / f**2, 0.5**0.5 - 1, 2**0.5 - 1, 7, np.abs),
    "SIN": fit(lambda s: (np.sin(np.sqrt(s)) / np.sqrt(s) - 1) / s, 1e-4, 2.5, 3, np.abs),
    "ERF_NEAR": fit(lambda s: special.erf(np.sqrt(s)) / np.sqrt(s) - 1, 0, 1, 5),
    "ERF_FAR": fit(lambda x: np.log(special.erfc(x)), 1, 4, 6, special.erfc),
}

if __name__ == "__main__":
    for name, coefficients in FITS.items():
        print(f"_{name} = {coefficients}")
