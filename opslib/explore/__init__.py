"""Live pictures. Each takes your own array, works with no argument at all, and returns a widget."""

from opslib.explore.reduce_view import reduce

__all__ = ["reduce"]
