"""The queue of waiting jobs. Other code may import `waiting`, `ranking` and `backfill_window` only."""
