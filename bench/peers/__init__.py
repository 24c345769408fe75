"""Other renderers, set up to do the same work as Lambent."""
