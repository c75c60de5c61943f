"""Documents that describe one workflow each: WfFormat and DAX."""
