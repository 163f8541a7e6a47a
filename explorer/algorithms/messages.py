"""Sentences for the user, kept as template and parameters so that each visitor's page can
translate and escape them when it shows them."""


class Message:
    """A whole English sentence with named placeholders. A parameter may itself be a Message."""

    def __init__(self, template: str, /, **params: object) -> None:
        self.template = template
        self.params = params

    def __str__(self) -> str:
        return self.template.format(**self.params)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class DataError(ValueError):
    """A table or a setting cannot be used; the message names the cause."""

    def __init__(self, template: str, /, **params: object) -> None:
        super().__init__(template)
        self.text = Message(template, **params)

    @property
    def message(self) -> str:
        return str(self.text)

    def __str__(self) -> str:
        return self.message
