"""A message is an English template that the desktop translates, then fills."""


class AuditError(Exception):
    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template, self.values = template, values
