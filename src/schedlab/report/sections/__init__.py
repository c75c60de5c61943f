"""The parts that reports are assembled from."""
