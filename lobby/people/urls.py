from django.urls import path

from lobby.people import views

urlpatterns = [path("people/", views.people, name="people")]
