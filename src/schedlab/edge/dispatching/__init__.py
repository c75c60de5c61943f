"""What policies share that place one ready task at a time."""
