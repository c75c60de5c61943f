"""The parts from which batch policies build their order of jobs."""
