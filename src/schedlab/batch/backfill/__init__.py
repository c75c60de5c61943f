"""How a scheduling pass goes past a job that cannot start."""
