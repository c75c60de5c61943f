"""The bridge to policies that users write in Python."""
