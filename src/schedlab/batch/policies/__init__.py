"""The built-in batch policies, one to a file."""
