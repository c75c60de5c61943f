"""The figures that the two papers state, and how ours are judged against them."""
