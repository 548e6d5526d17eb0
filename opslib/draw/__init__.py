"""Pure functions from values to SVG, and the matplotlib plots."""
