"""What can be wrong with a knowledge base or a table. A message is an English template that the desktop translates."""


class KbError(Exception):
    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template, self.values = template, values
