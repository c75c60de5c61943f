"""A trained model as a scheduler, without torch."""
