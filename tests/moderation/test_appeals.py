from datetime import timedelta

import pytest
from django.core import mail

from accounts.models import Measure, User
from accounts.notices.mail.channel import MAIL
from accounts.players.data import erase, export_as_json
from accounts.players.sanctions import end_served_suspensions
from config.operations import status
from lobby.moderation import measures
from lobby.moderation.models import Appeal
from tests.support.pages import words
from tests.support.players import client_of, make_moderator, with_address

WEEK = timedelta(days=7)


@pytest.fixture
def browser_of_ana(ana):
    return client_of(with_address(ana))


@pytest.fixture
def appeal(browser_of_ana):
    def send(measure, text="It was my <b>brother</b>"):
        page = browser_of_ana.post(f"/appeals/{measure.pk}/", {"text": text}, follow=True)
        return Appeal.objects.filter(measure=measure).first(), words(page)

    return send


def mailed():
    MAIL.send_due()
    return [(each.subject, each.body) for each in mail.outbox]


@pytest.mark.parametrize("duration", [WEEK, None])
def test_an_appeal_joins_the_moderators_queue(browser_of_ana, appeal, mod, ana, duration):
    sanction = measures.shut_out(mod, "Solver", ana, duration)
    assert f'href="/appeals/{sanction.pk}/"' in browser_of_ana.get("/").text
    sent, page = appeal(sanction)
    assert "Your appeal is waiting for a moderator" in page
    assert "1 Appeals waiting" in words(client_of(mod).get("/admin/"))
    assert "Cases waiting: 1" in words(client_of(mod).get("/more/"))
    assert status.counts()["backlog"]["appeals"] == 1
    assert "It was my &lt;b&gt;brother" in client_of(mod).get(f"/admin/moderation/appeal/{sent.pk}/").text


def test_each_measure_can_be_appealed_once_and_a_second_text_is_not_lost(browser_of_ana, appeal, act, mod, ana):
    suspension, ban = measures.shut_out(mod, "Rude", ana, WEEK), measures.shut_out(mod, "Solver", ana)
    first, _ = appeal(ban)
    act(first, "answer", reason="No")
    kept, page = appeal(ban, "And another thing")
    assert (kept.text, "appealed this measure already" in page, "And another thing" in page) == (first.text, True, True)
    assert browser_of_ana.get(f"/appeals/{ban.pk}/").url == "/"
    assert f'href="/appeals/{suspension.pk}/"' in browser_of_ana.get("/").text
    assert appeal(suspension)[0]


def test_nobody_appeals_anothers_measure_or_a_warning_or_one_that_is_over(appeal, mod, ana, beto):
    over = measures.shut_out(mod, "Rude", ana, WEEK)
    measures.undo(mod, "Sorry", over)
    for measure in (measures.shut_out(mod, "Solver", beto), measures.warn(mod, "Rude", ana), over):
        assert appeal(measure)[0] is None


def test_a_refusal_reaches_the_player_on_their_page_and_by_mail_in_their_language(
    browser_of_ana, appeal, act, mod, ana
):
    User.objects.filter(pk=ana.pk).update(language="es")
    sent, _ = appeal(measures.shut_out(mod, "Solver", ana))
    act(sent, "answer", reason="Tres tarjetas & más")
    assert "no retiró la sanción: Tres tarjetas &amp; más" in words(browser_of_ana.get("/"))
    ((subject, body),) = mailed()
    assert (subject, "Tres tarjetas & más" in body) == ("[Duelo] Un moderador respondió a tu apelación", True)
    assert (User.objects.get(pk=ana.pk).is_active, Appeal.objects.waiting().count()) == (False, 0)


@pytest.mark.parametrize("from_the_appeal", [True, False])
def test_undoing_the_measure_answers_the_appeal(browser_of_ana, appeal, act, mod, ana, from_the_appeal):
    ban = measures.shut_out(mod, "Solver", ana)
    sent, _ = appeal(ban)
    act(sent if from_the_appeal else ban, "undo", ban, reason="You were right")
    assert not Appeal.objects.waiting().exists()
    assert words(browser_of_ana.get("/inbox/")).count("You were right") == 1
    assert "and undid the measure:\n\nYou were right" in mailed()[0][1]


def test_an_undo_after_a_refusal_is_mailed_too(appeal, act, mod, ana):
    ban = measures.shut_out(mod, "Solver", ana)
    act(appeal(ban)[0], "answer", reason="No")
    act(ban, "undo", reason="On second thoughts")
    assert ["On second thoughts" in body for _, body in mailed()] == [False, True]


def test_a_player_who_stays_shut_out_by_another_measure_still_hears(browser_of_ana, appeal, act, mod, ana):
    measures.shut_out(mod, "Rude", ana, WEEK)
    ban = measures.shut_out(mod, "Solver", ana)
    act(appeal(ban)[0], "undo", ban, reason="You were right")
    page = words(browser_of_ana.get("/"))
    assert ("Your account is suspended" in page, "and undid the measure: You were right" in page) == (True, True)


def test_an_appeal_that_outlasts_its_suspension_is_still_answered(clock, browser_of_ana, appeal, act, mod, ana):
    sent, _ = appeal(measures.shut_out(mod, "Rude", ana, WEEK))
    clock.run(days=8)
    end_served_suspensions()
    act(sent, "answer", reason="It is over")
    assert "A moderator answered your appeal: It is over" in words(browser_of_ana.get("/inbox/"))


def test_a_second_moderators_answer_comes_too_late(appeal, act, mod, ana):
    sent, _ = appeal(measures.shut_out(mod, "Solver", ana))
    act(sent, "answer")
    assert "no longer possible" in words(act(sent, "answer", by=make_moderator()))
    assert Measure.objects.filter(kind="answer").count() == 1


def test_the_appeal_is_in_the_download_and_goes_with_the_account(appeal, act, mod, ana):
    act(appeal(measures.shut_out(mod, "Solver", ana), "Not me")[0], "answer", reason="It was, Ana")
    assert '"text": "Not me", "answer": "It was, Ana"' in "".join(export_as_json(ana.pk, "en"))
    erase(ana)
    assert (Appeal.objects.count(), Measure.objects.get(kind="answer").reason) == (0, "")
