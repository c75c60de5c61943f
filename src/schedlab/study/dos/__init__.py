"""The study of the DOS paper, and of what it leaves out."""
