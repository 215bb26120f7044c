"""Loads report.html in headless Chromium, and reads the document that its script built."""

import subprocess
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder


class Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        if tag in ("meta", "input"):
            self.tree.end(tag)

    def handle_endtag(self, tag):
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)


def load(path):
    """The console must stay silent: it would show a script error, a bad SVG attribute or a refused request."""
    offline = ["--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", *offline]
    command += [f"--user-data-dir={path.parent / 'browser'}", "--enable-logging=stderr", "--dump-dom", path.as_uri()]
    result = subprocess.run(command, check=True, capture_output=True, encoding="utf-8", timeout=120)
    assert [line for line in result.stderr.splitlines() if ":CONSOLE" in line] == []
    parser = Parser()
    parser.feed(result.stdout.strip())
    return parser.tree.close()


def part(page, name):
    return page.find(f".//*[@id='{name}']")


def text(element):
    return "".join(element.itertext())


def column(page, name, title):
    index = [text(head) for head in part(page, name).iter("th")].index(title)
    return [text(row[index]) for row in part(page, name).find(".//tbody")]
