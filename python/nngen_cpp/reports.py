import html
from typing import Any


class Report(dict[str, Any]):
    """report.json. A notebook shows it as report.html, which is `page`."""

    def __init__(self, values: dict[str, Any], page: str) -> None:
        super().__init__(values)
        self.page = page

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles away from the notebook's.
        style = "width: 100%; height: 40em; border: 0; resize: vertical"
        page = html.escape(self.page)
        return f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
