"""The schedule table and its validators, which share no logic with either simulator."""
