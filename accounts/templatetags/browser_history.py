from django import template

from accounts.sessions.browser_history import is_private

register = template.Library()
register.filter(is_private)
