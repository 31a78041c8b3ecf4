from django.http import HttpResponse
from django.urls import path

urlpatterns = [
    path("sample/", lambda request: HttpResponse("A sample page"), name="sample"),
    path("sample/fault/", lambda request: 1 / 0),
]
