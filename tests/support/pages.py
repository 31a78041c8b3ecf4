"""Reading a page and pressing its buttons without a browser."""

import re
from html.parser import HTMLParser


def words(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


class _SharedForm(HTMLParser):
    """The controls that belong to a page's form `post`."""

    def __init__(self, html):
        super().__init__()
        self.fields, self.buttons = {}, {}
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        control = dict(attrs)
        field = {control["name"]: control.get("value") or ""} if "name" in control else {}
        if control.get("form") == "post" and tag == "button":
            self.buttons[control["formaction"]] = field
        elif control.get("form") == "post" and control.get("type") == "hidden":
            self.fields |= field


def button_on(client, page, action):
    """Loads the page now. The function that it returns presses the button as it was on that page."""
    form = _SharedForm(client.get(page).text)
    fields = form.fields | form.buttons[action]
    return lambda: client.post(action, fields, follow=True)
