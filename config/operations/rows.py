"""A table's rows as lines of JSON, whatever the types of its fields."""

import json
from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Field, ForeignKey, JSONField, Model, Value

from config.operations import CannotRestore
from config.setup.logs import redact

BATCH = 2000
_LONGEST_CAUSE = 200
_ROW_ERRORS = (DataError, IntegrityError, ValidationError, ValueError, TypeError, ArithmeticError)

_Fields = list["Field[Any, Any]"]


def columns_of(model: type[Model]) -> list[str]:
    return [field.attname for field in _stored_fields(model)]


def dump(model: type[Model], file: IO[bytes]) -> Iterator[int]:
    """Yields the size of each batch that it has written."""
    fields = _stored_fields(model)
    rows = model._base_manager.order_by("pk").values_list(*columns_of(model)).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        file.write("".join(json.dumps(list(map(_to_json, fields, row))) + "\n" for row in batch).encode())
        yield len(batch)


def load(model: type[Model], columns: list[str], file: IO[bytes]) -> Iterator[int]:
    """Yields the size of each batch that it has stored. It needs a transaction."""
    by_name = {field.attname: field for field in _stored_fields(model)}
    fields, loaded = [by_name[column] for column in columns], 0
    while lines := list(islice(file, BATCH)):
        try:
            with transaction.atomic():
                _insert(model, fields, lines)
        except _ROW_ERRORS:
            _insert_one_by_one(model, fields, lines, loaded + 1)
        loaded += len(lines)
        yield len(lines)


def check_references(models: list[type[Model]]) -> None:
    """Checks the foreign keys, and names the row that breaks one. The database's own error does not always name it."""
    try:
        with transaction.atomic():
            connection.check_constraints()
    except IntegrityError:
        for model in models:
            for field in _stored_fields(model):
                if isinstance(field, ForeignKey):
                    _check_reference(model, field)
        raise


def _check_reference(model: type[Model], field: "ForeignKey[Any, Any]") -> None:
    target = field.target_field
    orphans = model._base_manager.filter(**{f"{field.attname}__isnull": False})
    orphans = orphans.exclude(**{f"{field.attname}__in": target.model._base_manager.values(target.attname)})
    for key in orphans.values_list("pk", flat=True)[:1]:
        row = f"the row of {model._meta.db_table} with {model._meta.pk.attname} {key!r}"
        raise CannotRestore(f"{row} does not fit: its {field.attname} is not in {target.model._meta.db_table}")


def _stored_fields(model: type[Model]) -> _Fields:
    """The fields to back up. Inherited fields are in the parent's table, and the database computes generated ones."""
    return [field for field in model._meta.local_fields if field.concrete and not getattr(field, "generated", False)]


def _to_json(field: "Field[Any, Any]", value: Any) -> Any:
    if value is None or type(value) in (bool, int, float, str):
        return value
    # `to_python` reads back what `value_to_string` writes. Django's JSON encoder would drop microseconds.
    holder: Any = SimpleNamespace(**{field.attname: value})
    return field.value_to_string(holder)


def _from_json(field: "Field[Any, Any]", value: Any) -> Any:
    if value is None and isinstance(field, JSONField) and not field.null:
        return Value(None, JSONField())  # A bare None would be SQL's NULL, not JSON's.
    return field.to_python(value)


def _insert(model: type[Model], fields: _Fields, lines: list[bytes]) -> None:
    values = (zip(fields, json.loads(line), strict=True) for line in lines)
    rows = [model(**{field.attname: _from_json(field, value) for field, value in row}) for row in values]
    size = connection.ops.bulk_batch_size(fields, rows)
    manager: Any = model._base_manager
    for start in range(0, len(rows), size):
        # This is how `loaddata` inserts. `bulk_create` would stamp `auto_now` fields with today's time.
        manager._insert(rows[start : start + size], fields=fields, raw=True)


def _insert_one_by_one(model: type[Model], fields: _Fields, lines: list[bytes], first_number: int) -> None:
    for number, line in enumerate(lines, first_number):
        try:
            _insert(model, fields, [line])
        except _ROW_ERRORS as error:
            raise CannotRestore(_describe(model, fields, number, line, error)) from None


def _describe(model: type[Model], fields: _Fields, number: int, line: bytes, error: Exception) -> str:
    where = f"row {number} of {model._meta.db_table}"
    try:
        row = dict(zip(fields, json.loads(line), strict=True))
    except (ValueError, TypeError):
        return f"{where} is damaged"
    if (key := row.get(model._meta.pk)) and model._meta.app_label != "sessions":  # A session's key is a secret.
        where += f" ({model._meta.pk.attname} {key!r})"
    cause = error.messages[0] if isinstance(error, ValidationError) else str(error).partition("\n")[0]
    for field, value in row.items():
        limit = field.max_length if field.get_internal_type() != "TextField" else None
        if isinstance(error, DataError) and isinstance(value, str) and limit and len(value) > limit:
            cause = f"its {field.attname} has {len(value)} characters, and {limit} is the limit"
    return f"{where} does not fit: {redact(cause)[:_LONGEST_CAUSE].rstrip('.')}"
