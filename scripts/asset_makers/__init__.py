"""The parts of make_assets.py: one module for each asset, and what they share."""
