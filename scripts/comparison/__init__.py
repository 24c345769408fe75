"""Renders the same scenes in Lambent, Mitsuba 3 and Cycles, and compares the pictures."""
