"""A card that shows itself once, wherever in a cell it is made."""

from typing import Any, Self

from IPython.core.getipython import get_ipython
from IPython.display import display, publish_display_data

from opslib.draw.card import Card


class Notice(Card):
    def show(self) -> Self:
        """Show the card now, if there is a notebook: it may never be a cell's last value."""
        if shell := get_ipython():
            data, metadata = self._repr_mimebundle_()
            publish_display_data(data, metadata=metadata)
            shown_in_this_cell.append(self)
            shell.events.register("post_run_cell", forget_shown)  # a second time does nothing
        return self

    def data(self) -> dict[str, Any]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.data(), {}

    def _ipython_display_(self) -> None:
        """Display the card, unless `show` has already done so in this cell."""
        if not any(notice is self for notice in shown_in_this_cell):
            display(self.data(), raw=True)


shown_in_this_cell: list[Notice] = []


def forget_shown(_: object) -> None:
    shown_in_this_cell.clear()
