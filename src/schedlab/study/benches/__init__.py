"""A workload on a platform, for either simulator."""
