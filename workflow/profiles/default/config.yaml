cores: all
scheduler: greedy
quiet: [host, reason]
