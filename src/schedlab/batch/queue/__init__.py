"""The queue of waiting jobs, and the search for one that fits."""
