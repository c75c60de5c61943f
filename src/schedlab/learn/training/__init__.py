"""A trainer per kind of model, and what they share."""
