"""Ready tasks that found no room."""
