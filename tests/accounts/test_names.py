import pytest
from django.core.management import call_command

from accounts.models import User
from lobby.moderation import measures
from tests.support.players import PASSWORD, client_of, log_in, make_player
from tests.support.races import together

pytestmark = [pytest.mark.django_db, pytest.mark.scaled]


def sign_up(name, **fields):
    form = {"username": name, "password1": PASSWORD, **fields}
    return client_of(None).post("/accounts/signup/", form)


@pytest.mark.parametrize("name", ["Íñigo", "abc", "a_b-9", "Søren", "x" * 20, "I\u0301n\u0303igo"])
def test_names_that_are_fine(name):
    assert sign_up(name).status_code == 302
    assert User.objects.named(name).get().rating.strength == 1500


@pytest.mark.parametrize(
    "name",
    [
        "ab",
        "x" * 21,
        "Fel\u0430",
        "Fe\u200bla",
        "a b c",
        "<b>x",
        "a\xd7b",
        "\uff26ela",
        "abc\x00",
        "ab\u0663",
        "a\u01c3b",
    ],
)
def test_names_that_are_refused(name):
    assert sign_up(name).context["form"].has_error("username")
    assert not User.objects.exists()


@pytest.mark.parametrize(("first", "second"), [("Fela", "fela"), ("Ñandú", "ñandú"), ("Ñandú", "Nandu")])
def test_a_name_is_taken_whatever_its_case_or_accents(first, second):
    make_player(first)
    assert sign_up(second).context["form"].has_error("username", "username_taken")


@pytest.mark.django_db(transaction=True)
def test_two_who_choose_one_name_at_once_get_one_account_and_one_message():
    answers = together(lambda: sign_up("Fela"), lambda: sign_up("fela"))
    assert sorted(answer.status_code for answer in answers) == [200, 302]


def test_any_spelling_logs_in_and_logging_out_works(client):
    make_player("Fela")
    assert "Fela" in client.post("/accounts/login/", {"login": "FÉLA", "password": PASSWORD}, follow=True).text
    assert "Fela" not in client.post("/accounts/logout/", follow=True).text


def test_spellings_of_a_name_share_one_count_of_wrong_passwords(client):
    make_player("Fela")
    for _ in range(10):
        client.post("/accounts/login/", {"login": "Féla", "password": "wrong"})
    answer = client.post("/accounts/login/", {"login": "fela", "password": PASSWORD})
    assert answer.context["form"].has_error("__all__", "too_many_login_attempts")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Ana Maria", "Ana_Maria"),
        (" jose  m. nunez", "José_M_Núñez"),
        ("María de los Ángeles del Río", "María_de_los_Ángeles"),
        ("Bot Pip", "Bot_Pip"),
        ("_ana_", "_ana_"),
    ],
)
def test_what_sign_up_would_turn_into_a_name_logs_in(ana, client, typed, name):
    client.post("/bots/pip/")  # which makes the account of Bot Pip
    player = make_player(name)
    assert log_in(typed).wsgi_request.user == player


@pytest.mark.parametrize("typed", ["!!!", "\N{COMBINING ACUTE ACCENT}"])
def test_a_name_of_which_nothing_is_left_logs_nobody_in(mod, ana, typed):
    measures.shut_out(mod, "No", ana)  # Like every measure but a renaming, it stores an empty former name.
    assert "do not match" in log_in(typed).text


@pytest.mark.parametrize("exists", [True, False])
def test_a_name_with_spaces_shares_its_count_of_wrong_passwords(exists):
    if exists:
        make_player("Ana_Maria")
    for typed in ["Ana Maria", "ana.maria"] * 5:
        log_in(typed, password="wrong")
    assert "Too many wrong passwords" in log_in("Ana_Maria").text


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Abuela Pili", "Abuela_Pili"),
        ("  José  M. Núñez ", "José_M_Núñez"),
        ("¡Pili! 🎲", "Pili"),
        ("<b>Pili", "bPili"),
        ("Ána", "Ána2"),
        ("Jo", "Jo2"),
        ("María de los Ángeles del Río", "María_de_los_Ángeles"),
        ("李小龙", ""),
        ("a\0b c", "ab_c"),
    ],
)
def test_a_name_that_will_not_do_gets_one_that_will(ana, client, typed, offered):
    assert client.get("/names/check/", {"username": typed}).context["suggestion"] == offered
    assert sign_up(typed).context["form"].suggestion == offered
    assert not offered or sign_up(offered).status_code == 302


def test_an_operator_sets_a_forgotten_password_whatever_the_names_case_and_accents(db, monkeypatch):
    player = make_player("Inés")
    monkeypatch.setattr("getpass.getpass", lambda prompt: "another-long-secret")
    call_command("changepassword", "ines")
    player.refresh_from_db()
    assert player.check_password("another-long-secret")
