"""A cloud-edge policy per file."""
