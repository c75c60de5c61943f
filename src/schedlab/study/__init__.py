"""Simulating, comparing and tuning policies."""
