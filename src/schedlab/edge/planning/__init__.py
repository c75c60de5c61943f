"""What policies share that plan a whole workflow when it arrives."""
