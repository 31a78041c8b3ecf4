"""The values that a request sends. Whatever the API does not understand is refused, and never guessed at."""

from typing import Annotated, Any

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    ValidationError,
    ValidationInfo,
    WrapValidator,
    model_validator,
)
from pydantic_core import PydanticCustomError, core_schema

from config.api.errors import CUSTOM_MESSAGE
from config.db.paging import LAST_PAGE


def _fault(message: str) -> PydanticCustomError:
    return PydanticCustomError(CUSTOM_MESSAGE, "{message}", {"message": message})


def with_message(message: str) -> WrapValidator:
    """Gives a field this message in place of pydantic's own. Put it last in the field's `Annotated`."""

    def validate(value: Any, check: Any) -> Any:
        try:
            return check(value)
        except ValidationError:
            raise _fault(message) from None

    return WrapValidator(validate)


def one_of(*choices: int) -> GetPydanticSchema:
    """Like `Literal`, for numbers that are defined elsewhere. `Literal` would also take `false` for 0."""
    steps: list[core_schema.CoreSchema] = [
        core_schema.int_schema(strict=True),
        core_schema.literal_schema(list(choices)),
    ]
    return GetPydanticSchema(
        lambda *_: core_schema.chain_schema(steps), lambda *_: {"type": "integer", "enum": list(choices)}
    )


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Options(BaseModel):
    """A query string. A misspelt filter is refused, because ignoring it would give the wrong rows."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_options(cls, known: dict[str, str], info: ValidationInfo) -> dict[str, str]:
        assert info.context
        for name, values in info.context["request"].GET.lists():
            if name not in cls.model_fields:
                raise _fault(f"{name[:40]!a} is not an option here. The options are: {', '.join(cls.model_fields)}.")
            if len(values) > 1:
                raise _fault(f"{name!a} is given more than once.")
        return {name: value for name, value in known.items() if value}  # An empty value is the same as none.


class Paging(Options):
    page: Annotated[int, Field(ge=1, le=LAST_PAGE), with_message(f"'page' is a number from 1 to {LAST_PAGE}.")] = 1
