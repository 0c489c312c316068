"""Keyword-only data classes with plain defaults. They cannot list their fields or compare."""


def _init(self, **fields):
    for name in fields:
        setattr(self, name, fields[name])


def dataclass(**_options):
    def decorate(cls):
        cls.__init__ = _init
        return cls

    return decorate
