"""Workflows on edge clusters and a cloud: the simulator, its policies and its metrics (DOS)."""
