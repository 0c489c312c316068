"""A skill's parameters, from its annotations: their schema, and the check of their values."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from mochiface.core.model.errors import MochifaceError
from mochiface.skills.context import Context
from mochiface.skills.heard import Heard


class _ShortSchema(GenerateJsonSchema):
    """Leaves out titles, nulls and empty defaults: a model reads each schema for each question."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        is_empty = schema.get("default") in (None, "", (), [])
        return self.generate_inner(schema["schema"]) if is_empty else super().default_schema(schema)


class Parameters:
    """One with no annotation is text. One of the type `Context` is no argument."""

    def __init__(self, function: Callable[..., Any]) -> None:
        hints = get_type_hints(function, include_extras=True)
        declared = inspect.signature(function).parameters
        self.context = next((name for name in declared if hints.get(name) is Context), None)
        self.types = {name: hints.get(name, str) for name in declared if name != self.context}
        self._defaults = {
            name: each.default for name, each in declared.items() if each.default is not each.empty
        }

    @cached_property
    def _model(self) -> type[BaseModel]:
        # Aliases, since a parameter may have the name of something in pydantic, such as `json`.
        fields: dict[str, Any] = {
            f"field_{at}": (kind, Field(self._defaults.get(name, ...), alias=name))
            for at, (name, kind) in enumerate(self.types.items())
        }
        config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
        return create_model("Arguments", __config__=config, **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        schema = self._model.model_json_schema(schema_generator=_ShortSchema)
        return {name: value for name, value in schema.items() if name != "title"}

    def missing(self, arguments: Mapping[str, Any]) -> list[str]:
        return [name for name in self.types if name not in {*arguments, *self._defaults}]

    def checked(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The values as the function takes them, or an error that names the argument."""
        try:
            values = self._model.model_validate(arguments)
        except ValidationError as error:
            problems = (f"{each['loc'][0]!s:.64}: {each['msg']}." for each in error.errors()[:3])
            raise MochifaceError(" ".join(problems)) from None
        return dict(zip(self.types, dict(values).values(), strict=True))

    def read(self, heard: Heard, _: Context) -> dict[str, Any]:
        return {name: heard.groups[name] for name in self.types if name in heard.groups}
