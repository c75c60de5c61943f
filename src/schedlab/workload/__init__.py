"""The workload table, a reader per format, and the generators."""
