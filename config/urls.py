from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path

from config import my_data

admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

urlpatterns = [
    path("", include("lobby.urls")),
    path("", include("duels.urls")),
    path("", include("accounts.urls")),
    path("account/data.json", my_data.download, name="download_data"),
    path("account/delete/", my_data.delete_account, name="delete_account"),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]
