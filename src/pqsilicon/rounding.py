"""Figures as people read them."""

import math


def figure(value: float | None, digits: int = 3) -> str:
    """To that many significant digits, but with all of the whole part, and no zeros after an
    exact value. None is a dash."""
    if value is None:
        return "-"
    if not 1e-6 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    decimals = digits - 1 - math.floor(math.log10(abs(value)))
    text = f"{value:,.{max(decimals, 0)}f}"
    is_exact = float(text.replace(",", "")) == value
    return text.rstrip("0").rstrip(".") if is_exact and "." in text else text
