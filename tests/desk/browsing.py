"""The desk as a browser without scripts meets it."""

from dataclasses import dataclass
from urllib.parse import quote

from bs4 import BeautifulSoup


@dataclass
class Page:
    """What a browser without scripts would do with a response."""

    client: object
    response: object

    def __post_init__(self):
        self.soup = BeautifulSoup(self.response.text, "html.parser")
        self.status, asked = self.response.status_code, self.response.request
        self.url = f"{quote(asked.path)}?{asked.query_string.decode()}".rstrip("?")
        self.text = " ".join(self.soup.text.split())

    def follow(self, words):
        link = next(each for each in self.soup("a") if words in each.text)
        return Page(self.client, self.client.get(link["href"], follow_redirects=True))

    def submit(self, button, **changes):
        """`item` lists rubric items by their number. None leaves a field out."""
        pressed = next(each for each in self.soup("button") if button in each.text)
        form, data = pressed.find_parent("form"), {}
        for field in [*form(["input", "textarea"]), pressed]:
            if field.get("name") and (field.get("type") != "checkbox" or field.has_attr("checked")):
                value = field.text[1:] if field.name == "textarea" else field.get("value", "on")
                is_plain = field.name == "input" and field.get("type") != "checkbox"
                data.setdefault(field["name"], []).append(field.get("value", "") if is_plain else value)
        if pressed.get("data-over"):
            data["over"] = pressed["data-over"]
        if "item" in changes:
            keys = [each["value"] for each in form("input", attrs={"name": "item"})]
            changes["item"] = [keys[number - 1] for number in changes["item"]]
        data = {name: value for name, value in (data | changes).items() if value is not None}
        return Page(
            self.client, self.client.post(form.get("action", self.url), data=data, follow_redirects=True)
        )


class Browser:
    def __init__(self, app, desk, holder):
        self.client, self.desk = app.test_client(), desk
        self.key = desk.links.issue([holder])[0] if holder else "wrong"
        self.token = desk.links.sign("forms", self.key)
        self.client.get(f"/?key={self.key}")

    def get(self, url):
        return Page(self.client, self.client.get(url, follow_redirects=True))

    def handle(self, student):
        with self.desk.open("hw") as work:
            return work.handle(work.record.grade_of(student))

    def answer(self, student, question="why"):
        return self.get(f"/a/hw/questions/hw/{question}/answers/{self.handle(student)}")

    def student(self, student):
        return self.get(f"/a/hw/students/{self.handle(student)}")

    def edit_rubric(self, page=None, **changes):
        """Fields are named by the item's number, as in `points_1`."""
        page = page or self.get("/a/hw/questions/hw/why/rubric")
        keys = [each["name"].removeprefix("text-") for each in page.soup("textarea")]
        named = {f"{name[:-2]}-{keys[int(name[-1]) - 1]}": value for name, value in changes.items()}
        return page.submit("Save the rubric", **named)
