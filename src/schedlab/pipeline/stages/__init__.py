"""A module per stage. Its `run(job)` reads files, calls the library, writes files and returns metrics."""
