from django.urls import include, path

urlpatterns = [path("sample/fault/", lambda request: 1 / 0), path("", include("config.urls"))]
