"""How a template reaches what higher apps have, without naming them. These tags need no `load`."""

from django import template
from django.utils.safestring import SafeString

from accounts.features import Slot, declared
from accounts.http import home

register = template.Library()
register.simple_tag(home)


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str) -> SafeString:
    assert context.template
    parts = [context.template.engine.get_template(each.template) for each in declared(Slot) if each.name == name]
    return SafeString("".join(part.render(context) for part in parts))
