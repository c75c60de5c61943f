"""A reader per format. `formats` lists them."""
