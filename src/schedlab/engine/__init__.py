"""What both simulators are built from, and their bridge to policies written in Python."""
