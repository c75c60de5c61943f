"""From bytes to cells: what the readers share."""
