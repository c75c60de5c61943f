"""The expert, its trajectories, the students and their export. The only importer of torch."""
