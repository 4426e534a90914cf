"""The picture that stands in for the explorer where there is no kernel."""

from base64 import b64encode

from IPython.display import publish_display_data


class StillPicture:
    """An output of its own, since viewers prefer even a widget that cannot run.

    The view hides the elements of `css_class` for as long as it lives.
    """

    def __init__(self, css_class: str) -> None:
        self._class, self._published = css_class, ""

    def display(self, svg: str) -> None:
        self._publish(svg, update=False)

    def renew(self, svg: str) -> None:
        """Replace it wherever it was displayed."""
        if self._published not in ("", svg):
            self._publish(svg, update=True)

    def _publish(self, svg: str, update: bool) -> None:
        source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
        image = f'<img class="{self._class}" alt="The graph in the explorer" src="{source}">'
        data = {"text/html": image, "image/svg+xml": svg}
        publish_display_data(data, transient={"display_id": self._class}, update=update)
        self._published = svg
