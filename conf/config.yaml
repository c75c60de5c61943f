# Later entries go before earlier ones. What you set in this file holds for every experiment.
defaults:
  - built_in  # the defaults of the settings classes, and each entry of network/ under its own name
  - platform: null  # one that suits the trace's format
  - _self_
  - experiment: default
  - given  # Snakemake's --configfile and --config
