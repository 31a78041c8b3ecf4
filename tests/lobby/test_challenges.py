"""Sending and answering a challenge. `test_challenge_duels.py` has what happens once it is accepted."""

import json
from functools import partial

import pytest

from accounts.players.data import export_as_json
from config.live.presence import presence
from config.setup.logs import redact
from config.web import limits
from config.web.refusals import Refusal
from duels.models import Duel, Status
from duels.models.terms import Clock, Terms
from duels.selectors.duels import load
from duels.services.play import leave
from lobby.management.audit import findings
from lobby.models import Challenge
from lobby.moderation import measures
from lobby.services import challenges
from lobby.services.challenges import accept, cancel, send
from lobby.services.departures import block
from lobby.services.invitations import invite
from tests.support.challenges import accepted, challenge
from tests.support.duels import quick_win, refused, table
from tests.support.pages import button_on, words
from tests.support.players import PASSWORD, client_of, log_in, make_player
from tests.support.races import together

pytestmark = pytest.mark.scaled


def inbox(player):
    return [str(notice) for notice in player.notices.order_by("pk")]


def state_of(sent):
    return Challenge.objects.get(pk=sent.pk).state


def test_a_challenge_is_no_table_and_accepting_it_seats_both_at_a_public_duel(ana, beto, cleo):
    client_of(ana).post("/tables/", {"against": "player", "opponent": "BETO", "jokers": 0, "bonus_from": 63})
    sent = Challenge.objects.get()
    assert (Duel.objects.count(), inbox(beto)) == (0, ["Ana challenges you to a duel."])
    page = button_on(client_of(beto), "/", f"/challenges/{sent.pk}/accept/")()
    duel = Duel.objects.get()
    assert (page.context["view"].playing, duel.host, duel.guest) == (True, ana, beto)
    assert (duel.terms, inbox(beto)) == (Terms(None, True, Clock.LONG, 63, 0, False), [])
    assert "Ana" in words(client_of(cleo).get(duel.get_absolute_url()))


@pytest.mark.parametrize("path", ["/", "/inbox/", "/challenges/{}/"])
def test_the_terms_come_before_every_button_that_accepts(ana, beto, path):
    sent = challenge(ana, beto, rated=False, clock=Clock.FAST, bonus_from=63, jokers=0, blind=True)
    page = words(client_of(beto).get(path.format(sent.pk)))
    assert "Accept" in page.partition("Casual 5 minutes Bonus from 63 No jokers Blind")[2]


def test_nobody_else_sees_or_answers_a_challenge_by_name(ana, beto, cleo, client):
    sent = challenge(ana, beto)
    assert client_of(cleo).get(sent.get_absolute_url()).status_code == 404
    assert client.get(sent.get_absolute_url()).url.startswith("/accounts/login/")
    for answer in (accept, cancel):
        with refused("not_yours"):
            answer(sent, cleo)
    with refused("yourself"):
        accept(sent, ana)


@pytest.mark.parametrize(("is_online", "seconds"), [(True, 15 * 60), (False, 3 * 24 * 3600)])
def test_the_default_clock_is_3_days_unless_the_other_player_is_online(monkeypatch, ana, beto, is_online, seconds):
    monkeypatch.setattr(presence, "has", lambda player_id: is_online and player_id == beto.pk)
    client = client_of(ana)
    for path in ("/players/Beto/", "/players/Beto/challenge/"):
        assert client.get(path).context["form"].initial["clock"] == seconds
    assert f'data-clock="{seconds}"' in client.get("/tables/opponent/", {"opponent": "beto"}).text
    client.post("/players/Beto/challenge/send/")
    client.post("/tables/", {"against": "link"})
    clocks = {each.is_link: each.terms.clock for each in Challenge.objects.all()}
    assert clocks == {False: seconds, True: 3 * 24 * 3600}


@pytest.mark.parametrize(
    ("name", "reason"),
    [("Nobody", "No player has that name"), ("ana", "challenge yourself"), ("", "Type the name of the player")],
)
def test_a_refused_challenge_says_why_and_keeps_what_was_chosen(ana, name, reason):
    page = client_of(ana).post("/tables/", {"against": "player", "opponent": name, "jokers": 0})
    assert (reason in page.text, page.context["form"]["jokers"].value()) == (True, "0")
    assert (Challenge.objects.count(), Duel.objects.count()) == (0, 0)


def test_a_typed_space_finds_the_player_and_a_part_of_a_name_is_only_suggested(ana):
    jose, client = make_player("José-María"), client_of(ana)
    assert "Did you mean José-María?" in client.post("/tables/", {"against": "player", "opponent": "jose"}).text
    assert not Challenge.objects.exists()
    client.post("/tables/", {"against": "player", "opponent": "jose maria"})
    assert Challenge.objects.get().opponent == jose


def test_a_field_that_belongs_to_another_kind_of_opponent_is_ignored(ana, beto):
    client = client_of(ana)
    client.post("/tables/", {"against": "anyone", "opponent": "Nobody", "max_strength": 1400})
    client.post("/tables/", {"against": "link", "opponent": "Beto", "max_strength": "many"})
    sent = Challenge.objects.get()
    assert (Duel.objects.get().max_strength, sent.opponent, sent.terms.max_strength) == (1400, None, None)


def test_declining_and_withdrawing_end_it_and_only_a_refusal_is_told(ana, beto, cleo):
    declined, withdrawn = challenge(ana, beto), challenge(ana, cleo)
    for _ in range(2):
        cancel(declined, beto), cancel(withdrawn, ana)
    assert (inbox(ana), inbox(beto), inbox(cleo)) == (["Beto declined your challenge."], [], [])
    with refused("declined"):
        accept(declined, beto)
    with refused("withdrawn"):
        accept(withdrawn, cleo)


def test_it_lasts_7_days_whether_or_not_the_job_has_run(clock, ana, beto, cleo):
    in_time, late, link = challenge(ana, beto), challenge(ana, cleo), challenge(ana)
    clock.run(days=6, hours=23, minutes=59)
    accept(in_time, beto)
    clock.run(minutes=1)
    with refused("expired"):
        accept(late, cleo)
    for _ in range(2):
        challenges.expire()
    assert (inbox(cleo), state_of(link), state_of(in_time)) == ([], "expired", "accepted")
    assert sorted(inbox(ana))[1:] == [
        "Cleo did not answer in 7 days, so your challenge has expired.",
        "Nobody used your challenge's link in 7 days, so it has expired.",
    ]
    for days, kept in [(82, 3), (2, 0)]:
        clock.run(days=days)
        challenges.forget_old()
        assert Challenge.objects.count() == kept


def test_a_new_challenge_to_the_same_player_replaces_the_old_and_the_old_button_says_so(ana, beto):
    old = challenge(ana, beto, rated=False)
    assert challenge(ana, beto, rated=False) == old
    press = button_on(client_of(beto), "/", f"/challenges/{old.pk}/accept/")
    challenge(ana, beto, rated=True)
    assert ("That challenge was withdrawn" in words(press()), len(inbox(beto)), Duel.objects.count()) == (True, 1, 0)


def test_challenges_that_cross_start_one_duel_only_if_their_terms_agree(ana, beto):
    challenge(ana, beto)
    assert challenge(beto, ana, jokers=0).is_pending
    first, second = (send(beto, ana, Terms(), "key") for _ in range(2))
    assert (first.is_accepted, second, Duel.objects.count()) == (True, first, 1)


def test_one_form_makes_one_link_and_the_next_form_another(ana):
    assert len({send(ana, None, Terms(), key) for key in ("a", "a", "b")}) == 2


def test_a_link_survives_sign_up_and_tells_a_latecomer_that_it_was_used(ana, cleo, client):
    link = challenge(ana).get_absolute_url()
    assert 'content="Ana challenges you to a Yatzy duel"' in client.get(link).text
    late_press = button_on(client_of(cleo), link, f"{link}accept/")
    assert "your duel with Ana begins" in words(button_on(client, link, f"{link}accept/")())
    page = client.post("/accounts/signup/", {"username": "Nueva", "password1": PASSWORD, "next": link}, follow=True)
    assert (page.context["view"].playing, Duel.objects.get().guest.username) == (True, "Nueva")
    for late in (late_press(), client_of(None).get(link)):
        assert ("This link has been used" in words(late), 'data-action="accept"' in late.text) == (True, False)


def test_a_link_that_is_used_while_i_log_in_says_so(ana, beto, cleo, client):
    sent = challenge(ana)
    client.post(f"/challenges/{sent.pk}/accept/")
    accept(sent, beto)
    page = client.get(log_in("Cleo", client, next=sent.get_absolute_url()).url, follow=True)
    assert ("This link has been used" in words(page), Duel.objects.count()) == (True, 1)


@pytest.mark.django_db(transaction=True)
def test_of_several_who_accept_a_link_at_once_one_plays(ana):
    link = challenge(ana)
    answers = together(*(partial(accept, link, make_player()) for _ in range(4)))
    assert ([each.code for each in answers if isinstance(each, Refusal)], Duel.objects.count()) == (
        ["link_used"] * 3,
        1,
    )


@pytest.mark.django_db(transaction=True)
def test_accepting_and_withdrawing_at_once_do_one_or_the_other(ana, beto):
    for _ in range(5):
        sent = challenge(ana, beto)
        answers = together(partial(accept, sent, beto), partial(cancel, sent, ana))
        assert sum(isinstance(each, Refusal) for each in answers) == 1
        assert Duel.objects.filter(pk=sent.pk).exists() == (state_of(sent) == "accepted")


def test_a_block_withdraws_a_challenge_by_name_and_keeps_a_link_for_somebody_else(ana, beto, cleo):
    by_name, link = challenge(ana, beto), challenge(ana)
    block(beto, ana)
    assert (state_of(by_name), inbox(beto)) == ("withdrawn", [])
    with refused("unavailable_player"):
        accept(link, beto)
    assert accept(link, cleo).is_accepted


def test_a_ban_withdraws_what_the_player_has_sent_and_received(django_capture_on_commit_callbacks, mod, ana, beto):
    sent = [challenge(ana, beto), challenge(beto, ana, jokers=0), challenge(ana)]
    with django_capture_on_commit_callbacks(execute=True):
        measures.shut_out(mod, "No", ana)
    assert ([state_of(each) for each in sent], inbox(beto)) == (["withdrawn"] * 3, [])


@pytest.mark.parametrize(("who_is_full", "code"), [("challenger", "opponent_busy"), ("opponent", "too_many_cards")])
def test_the_limit_on_cards_is_checked_at_acceptance_and_the_challenge_waits(ana, beto, who_is_full, code):
    sent, full = challenge(ana, beto), ana if who_is_full == "challenger" else beto
    tables = [table(full) for _ in range(10)]
    with refused(code):
        accept(sent, beto)
    leave(tables[0], full.pk)
    assert accept(sent, beto).is_accepted


def test_the_limit_on_rated_pairs_is_checked_at_acceptance_and_the_challenge_waits(clock, ana, beto):
    sent = challenge(ana, beto)
    for _ in range(10):
        quick_win(ana, beto)
    assert "which is the limit" in words(client_of(beto).post(f"/challenges/{sent.pk}/accept/"))
    clock.run(hours=24)
    assert load(accept(sent, beto).pk).status == Status.PLAYING


def test_challenges_and_invitations_share_an_hourly_limit(clock, ana, beto):
    for _ in range(limits.INVITATIONS.times - 1):
        limits.INVITATIONS.allows(ana.pk)
    invite(table(ana), ana, make_player())
    for opponent in (beto, None):
        with refused("too_many_invitations"):
            challenge(ana, opponent)
    clock.run(hours=1)
    assert challenge(ana, beto).is_pending


def test_no_more_than_100_challenges_wait_and_the_lobby_can_withdraw_each(clock, ana):
    for _ in range(2):
        sent = [challenge(ana) for _ in range(50)]
        clock.run(hours=1)
    with refused("too_many_challenges"):
        challenge(ana)
    assert client_of(ana).get("/").text.count("/cancel/") == 100
    cancel(sent[0], ana)
    assert challenge(ana).is_pending


def test_a_moderator_finds_a_players_challenges_but_no_links_secret(mod, ana, beto, cleo):
    link, duel = challenge(ana), accepted(beto, ana)
    challenge(cleo, beto)
    page = client_of(mod).get("/admin/lobby/challenge/", {"q": "an"}).text
    assert (page.count("field-sent_at"), duel.pk in page, link.pk in page, "Cleo" in page) == (2, True, False, False)


def test_a_links_secret_stays_out_of_the_log(ana):
    assert redact(f"Forbidden: {challenge(ana).get_absolute_url()}accept/") == "Forbidden: /challenges/[hidden]/accept/"


def test_the_download_has_a_players_challenges_but_no_links_secret(ana, beto):
    link, duel = challenge(ana), accepted(beto, ana)
    download = "".join(export_as_json(ana.pk, "en"))
    rows = [(each["from"], each["to"], each["duel_id"]) for each in json.loads(download)["challenges"]]
    assert (rows, link.pk in download) == ([("Ana", None, None), ("Beto", "Ana", duel.pk)], False)


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        (lambda: Duel.objects.all().delete(), "its challenge was accepted, but it does not exist"),
        (lambda: Challenge.objects.update(state="pending"), "its challenge was never accepted"),
        (lambda: Duel.objects.update(guest=make_player()), "its players are not those of its challenge"),
    ],
)
def test_the_audit_compares_a_challenge_with_its_duel(ana, beto, damage, finding):
    duel = accepted(ana, beto)
    assert list(findings(print)) == []
    damage()
    assert list(findings(print)) == [f"duel {duel.pk}: {finding}"]
