"""What every layer stands on: errors, settings, whole files, code fingerprints and compilation."""
