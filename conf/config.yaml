# The defaults are in the settings classes, and docs/settings.md lists them. What is set here holds for every
# experiment, and a file in experiment/ holds only what differs.
defaults:
  - _self_
  - experiment: default
