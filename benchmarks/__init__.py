"""Times each feature beside its peer. Run `python -m benchmarks --help`; `docs/speed.md` has the figures."""
