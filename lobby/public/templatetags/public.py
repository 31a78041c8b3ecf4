from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def operator() -> dict[str, str]:
    return {"name": settings.OPERATOR, "contact": settings.CONTACT}


@register.simple_tag
def minimum_age() -> int:
    return settings.MINIMUM_AGE
