"""Figures, verdicts on the papers' claims, and the HTML report."""
