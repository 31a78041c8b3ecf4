from django.utils.translation import gettext_lazy as _

# Each title by the page's name, which is its address, its template, and the name of the operator's own file.
TITLES = {"privacy": _("Privacy"), "terms": _("Terms of use"), "fair-play": _("Fair play"), "contact": _("Contact")}
