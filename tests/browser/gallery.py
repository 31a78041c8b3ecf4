"""Every page in its notable states, for the accessibility test and for `make screenshots`."""

import time
from datetime import timedelta
from random import Random
from typing import NamedTuple

import time_machine
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string
from django.test import Client, RequestFactory
from django.utils import timezone, translation
from playwright.sync_api import expect

from accounts.models import Notice, User
from accounts.notices.inbox import notify
from accounts.notices.mail import subscriptions
from accounts.players import following
from duels.coach.analysis.habits import Habit
from duels.models import Duel, Rating
from duels.models.terms import Clock, Terms
from duels.reviews.cards import backlog, review_backlog
from duels.services import play
from duels.services.bots import BOTS
from lobby.daily.services import practise
from lobby.groups.services.tournaments import organise
from lobby.groups.standings import months_won_by
from lobby.moderation import appeals, measures
from lobby.moderation.models import Suspicion
from lobby.moderation.views.reports import file_report
from lobby.services import bots, challenges, rematches
from lobby.services.invitations import invite
from lobby.services.tables import join
from lobby.tournaments.services import entries, organising
from tests.support import coach, daily, groups, local, passkeys, tournaments
from tests.support.challenges import accepted, challenge
from tests.support.duels import EXAMPLE, LOSING, PLAIN, WINNING, finished, moves, table
from tests.support.players import PASSWORD, client_of, make_moderator, make_player, with_address
from tests.support.programs import duel_with, make_program


class Scene(NamedTuple):
    path: str
    viewer: User | None = None
    clicks: tuple[str, ...] = ()
    template: str = ""  # an error page that no click brings about, served at `path`
    pairs: str = ""  # the cookie of a device that two players share


def _fresh_session(player):
    """As if the password had just been given, however long the gallery takes."""
    client = client_of(player)
    with time_machine.travel(time.time() + 3600):
        client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return client.cookies["sessionid"].value


def set_up():
    """The scenes by name, and the session of each viewer."""
    me, rival = make_player("Íñigo"), make_player("Marta_la_de_Valencia", face="curls")
    newcomer, outcast, guarded, moderator = make_player("Pau"), make_player(), make_player(), make_moderator("Fela")
    loner = make_player()
    sessions = {each: _fresh_session(each) for each in (me, loner, newcomer, outcast, guarded, moderator)}
    won, lost = finished(me, rival), finished(rival, me)
    for name, strength, terms in [
        ("Lucía", 1620, {}),
        ("W" * 20, 1380, {"max_strength": 1400}),
        ("Bruno", 1510, {"jokers": 0}),
    ]:
        open_table = table(make_player(name, strength), **terms)
    too_low = table(open_table.host, max_strength=1400)
    table(open_table.host, rated=False)
    Rating.objects.filter(player__in=[me, rival, open_table.host]).update(provisional=False)
    review_backlog()
    invite(open_table, open_table.host, me)
    before_joker = [number for number, move in enumerate(WINNING) if "joker" in move][1]
    playing = moves(moves(table(me, rival), rival, *LOSING[:14]), me, *WINNING[:before_joker])
    done = moves(moves(table(me, rival), rival, *LOSING[:10]), me, *WINNING)
    waiting, first = table(me), moves(bots.start(newcomer, BOTS["lola"]), newcomer, "roll")
    against_bot = moves(bots.start(me, BOTS["max"]), me, *PLAIN[:5])
    given_up = moves(table(rival, newcomer), newcomer, *PLAIN[:5], "close")
    beaten = bots.start(me, BOTS["pip"])
    Duel.objects.filter(pk=beaten.pk).update(seed=EXAMPLE["seed"], guest_moves=",".join(LOSING))
    moves(beaten, me, *WINNING)
    report = file_report(me, rival, lost.pk, "cheating", "Juega demasiado bien. " * 4)
    noted = Suspicion.objects.create(kind="feeding", player=me, partner=rival, figure=5, duels=6)
    suspension = measures.shut_out(moderator, "Losing on purpose.", outcast, timedelta(days=7))
    TOTP.activate(guarded, "A" * 32)
    RecoveryCodes.activate(guarded)
    today, long_ago = timezone.localdate(), timezone.localdate() - timedelta(days=3)
    daily.card(me, *WINNING, on=long_ago)
    daily.card(me, *PLAIN, on=today - timedelta(days=1))
    sealed, of_the_day = daily.card(rival, *WINNING), daily.card(me, *LOSING)
    daily.card(open_table.host, *PLAIN)
    practice = moves(practise(me, long_ago), me, *PLAIN)
    begun = daily.card(loner)
    behind = daily.card(make_player("Tardona"), "roll", on=today - timedelta(days=1)).host
    ended_early = daily.card(make_player("Rendida"), *PLAIN[:5], "close")
    sessions |= {each: _fresh_session(each) for each in (behind, ended_early.host)}
    following.follow(me, rival)
    blind = moves(moves(table(me, open_table.host, blind=True), open_table.host, *LOSING[:14]), me, *PLAIN[:5])
    taken = table(rival)
    invite(taken, rival, newcomer)
    moves(join(taken, open_table.host), rival, "roll")
    Duel.objects.filter(status="waiting", jokers=3).update(barred=[loner.pk])  # so that quick play finds no seat
    bounced = with_address(make_player(wants_mail=True))
    subscription, sessions[bounced] = subscriptions.subscription_of(bounced), _fresh_session(bounced)
    subscriptions.pause(bounced.pk, subscription.address.email)
    scenes = _of_tournaments(sessions, newcomer, moderator) | _of_the_coach(sessions, newcomer)
    scenes |= _of_challenges(sessions) | _of_one_device()
    scenes |= _of_fair_play(sessions, moderator) | _of_programs(sessions, moderator)
    scenes |= _of_groups(sessions, newcomer, moderator)
    scenes |= {
        "table-blind": Scene(blind.get_absolute_url(), me),
        "spectator-blind": Scene(blind.get_absolute_url()),
        "daily": Scene("/daily/", me),
        "daily-unplayed": Scene("/daily/", newcomer),
        "daily-unfinished": Scene("/daily/", behind),
        "daily-given-up": Scene(ended_early.get_absolute_url(), ended_early.host),
        "daily-closed": Scene(f"/daily/{long_ago}/?followed", newcomer),
        "daily-practised": Scene(practice.get_absolute_url(), me),
        "daily-start": Scene(begun.get_absolute_url(), loner),
        "daily-result": Scene(of_the_day.get_absolute_url(), me),
        "daily-sealed": Scene(sealed.get_absolute_url()),
        "daily-sealed-running": Scene(begun.get_absolute_url()),
        "daily-beside-mine": Scene(f"/daily/{today}/cards/{rival}/", me),
        "table-notify": Scene(waiting.get_absolute_url(), me, ("#ask-push",)),
        "offline": Scene("/offline/"),
        "unsubscribe": Scene(subscriptions.path_to_unsubscribe(subscription)),
        "account-mail-paused": Scene("/account/", bounced),
        "welcome": Scene("/"),
        "lobby": Scene("/", me),
        "lobby-unfolded": Scene("/", newcomer, (".host summary",)),
        "every-table": Scene("/tables/all/", me),
        "new-game": Scene("/", me, ("[data-open=new-game]",)),
        "options": Scene("/inbox/", newcomer, ("[data-open=options]",)),
        "report": Scene(f"/duels/{lost.pk}/report/", me),
        "more": Scene("/more/", me),
        "more-logged-out": Scene("/more/"),
        "watch": Scene("/watch/", me),
        "refusal": Scene("/?new", me, ("[value=player]", "dialog[open] [type=submit]")),
        "table": Scene(playing.get_absolute_url(), me),
        "table-joker": Scene(playing.get_absolute_url(), me, ("[data-action=joker]", "[data-die='0']")),
        "table-strike": Scene(against_bot.get_absolute_url(), me, ("#own-yatzy",)),
        "table-first": Scene(first.get_absolute_url(), newcomer),
        "table-waiting": Scene(waiting.get_absolute_url(), me),
        "table-share": Scene(waiting.get_absolute_url(), me, ("#ask-invite",)),
        "table-menu": Scene(playing.get_absolute_url(), me, ("#ask-menu",)),
        "table-seal": Scene(playing.get_absolute_url(), me, ("#ask-menu", "[data-open=seal]")),
        "table-nobody": Scene("/", loner, ("#quick-play",)),
        "table-meanwhile": Scene("/", loner, ("#quick-play", "#ask-meanwhile")),
        "table-visitor": Scene("/", None, ("[data-bot=pip]",)),
        "table-gave-up": Scene(given_up.get_absolute_url(), newcomer),
        "table-done": Scene(done.get_absolute_url(), me),
        "table-invited": Scene(open_table.get_absolute_url(), me),
        "table-seat-taken": Scene(taken.get_absolute_url(), newcomer),
        "table-too-strong": Scene(too_low.get_absolute_url(), me),
        "table-free": Scene(waiting.get_absolute_url()),
        "login-to-sit": Scene(waiting.get_absolute_url(), None, ("#sit",)),
        "spectator": Scene(playing.get_absolute_url()),
        "result": Scene(won.get_absolute_url(), me),
        "result-proof": Scene(lost.get_absolute_url(), me, ("#proof summary",)),
        "result-bot": Scene(beaten.get_absolute_url(), me),
        "review": Scene(f"/duels/{lost.pk}/replay/?round=5", me),
        "retry": Scene(f"/duels/{lost.pk}/replay/", me, ("[data-open=retry]", ".scores button")),
        "fairness": Scene(f"/fairness/?duel={won.pk}"),
        "fairness-unknown": Scene("/fairness/?duel=nothing"),
        "rules": Scene("/rules/"),
        "profile": Scene(rival.get_absolute_url(), me),
        "profile-empty": Scene(newcomer.get_absolute_url(), newcomer),
        "history": Scene(f"{me.get_absolute_url()}duels/", me),
        "history-suggestions": Scene(f"{me.get_absolute_url()}duels/?opponent=Ma", me),
        "leaderboard-provisional": Scene("/leaderboard/", newcomer),
        "leaderboard": Scene("/leaderboard/", me),
        "leaderboard-wins": Scene("/leaderboard/wins/", me),
        "leaderboard-accuracy": Scene("/leaderboard/accuracy/", me),
        "people": Scene("/people/", me),
        "people-found": Scene("/people/?q=a", me),
        "people-empty": Scene("/people/", guarded),
        "inbox": Scene("/inbox/", me),
        "account": Scene("/account/", me),
        "delete": Scene("/account/delete/", me),
        "delete-with-code": Scene("/account/delete/", guarded),
        "download": Scene("/account/data/", me),
        "signup": Scene("/accounts/signup/"),
        "signup-with-address": Scene("/accounts/signup/", None, (".optional summary",)),
        "login": Scene("/accounts/login/"),
        "reset": Scene("/accounts/password/reset/"),
        "reset-sent": Scene("/accounts/password/reset/done/"),
        "reset-expired": Scene("/accounts/password/reset/key/1-x/"),
        "password": Scene("/accounts/password/change/", me),
        "email": Scene("/accounts/email/", me),
        "password-prompt": Scene("/accounts/reauthenticate/?next=/account/data/", me),
        "send-again": Scene("/send-again", template="account/send_again.html"),
        "second-factor": Scene("/accounts/2fa/", guarded),
        "second-factor-set-up": Scene("/accounts/2fa/totp/activate/", newcomer),
        "second-factor-code": Scene("/accounts/2fa/reauthenticate/", guarded),
        "suspended": Scene("/", outcast),
        "403": Scene("/admin/", me),
        "404": Scene("/nowhere/"),
        **{name: Scene(f"/{name}", template=f"{name}.html") for name in ("400", "403_csrf", "429", "500")},
        "admin": Scene("/admin/", moderator),
        "admin-reports": Scene("/admin/moderation/report/", moderator),
        "admin-report": Scene(f"/admin/moderation/report/{report.pk}/", moderator),
        "admin-suspend": Scene(f"/admin/moderation/suspicion/{noted.pk}/suspend-{me.pk}/", moderator),
        "admin-duels": Scene("/admin/duels/duel/", moderator),
        "admin-entry": Scene(f"/admin/accounts/measure/{suspension.pk}/", moderator),
    }
    return scenes, sessions


def _of_fair_play(sessions, moderator):
    copier, feigner, victim, appellant, answered = (make_player() for _ in range(5))
    for number in range(3):
        coach.against_a_bot(feigner, coach.perfect(coach.seed(number), 6), coach.seed(number))
    coach.catch_up()
    for number in range(3):
        coach.between_bots(copier, feigner, number, noises=(0, 1.3))
    coach.catch_up()
    sessions |= {each: _fresh_session(each) for each in (victim, appellant, answered)}
    passkeys.device_of(victim)
    notify(victim.pk, "recovery_offer", passkey=True, address=True)
    notify(victim.pk, "refunded", copier.pk, before=1431, after=1500, points=69)
    suspension = measures.shut_out(moderator, "Pestering.", answered, timedelta(days=7))
    ban, other = (measures.shut_out(moderator, "Copying a solver.", each) for each in (appellant, answered))
    measures.answer_appeal(
        moderator, "Three flawless cards in a row.", appeals.file_appeal(answered, other, "No fui yo.")
    )
    second = appeals.file_appeal(answered, suspension, "Jugó mi hermano. " * 6)
    copying, low_start = (Suspicion.objects.get(player=each).pk for each in (copier, feigner))
    return {
        **{name: Scene(f"/{name}/") for name in ("privacy", "terms", "fair-play", "contact")},
        "passkeys": Scene("/accounts/passkeys/", victim),
        "inbox-fair-play": Scene("/inbox/", victim),
        "appeal": Scene(f"/appeals/{ban.pk}/", appellant),
        "appeal-answered": Scene("/", answered),
        "admin-appeal": Scene(f"/admin/moderation/appeal/{second.pk}/", moderator),
        "admin-copying": Scene(f"/admin/moderation/suspicion/{copying}/", moderator),
        "admin-low-start": Scene(f"/admin/moderation/suspicion/{low_start}/", moderator),
        "admin-ban-for-cheating": Scene(f"/admin/moderation/suspicion/{copying}/ban-{copier.pk}/", moderator),
    }


def _of_programs(sessions, moderator):
    owner, rival = make_player("Programadora"), make_player()
    sessions |= {each: _fresh_session(each) for each in (owner, rival)}
    program, other = make_program("Robi", owner), make_program("M" * 20, owner)
    over = moves(moves(duel_with(rival, other), other, *WINNING), rival, *LOSING)
    running = moves(moves(duel_with(rival, other), other, *WINNING), rival, *LOSING[:6])
    report = file_report(rival, other, over.pk, "other")
    challenge(other, rival)
    replace_token = f"#replace-{program.pk}", "#confirmed"
    return {
        "api": Scene("/api/docs/", clicks=("#sample-bot summary", "#make_move summary")),
        "programs-none": Scene("/account/programs/", rival),
        "programs-token": Scene("/account/programs/", owner, (*replace_token, "[data-token]")),
        "program-profile": Scene("/players/Robi/", rival),
        "program-challenge": Scene("/players/Robi/", rival, ("[data-action=challenge]",)),
        "program-table": Scene(running.get_absolute_url(), rival),
        "program-result": Scene(over.get_absolute_url(), rival),
        "program-review": Scene(f"/duels/{over.pk}/replay/", rival),
        "program-in-lobby": Scene("/", rival),
        "program-in-profile": Scene(rival.get_absolute_url(), rival),
        "admin-program": Scene(f"/admin/moderation/report/{report.pk}/", moderator),
    }


def _of_challenges(sessions):
    me, sister, uncle = make_player("Nieves"), make_player("Hermana_de_Nieves"), make_player("Tío_Paco")
    sessions |= {me: _fresh_session(me)}
    void = play.leave(moves(accepted(me, sister), me, *PLAIN), sister.pk)
    used = challenges.accept(challenge(uncle), sister)
    over = finished(me, sister, blind=True)
    rematches.offer(over, sister)
    received, sent = challenge(sister, me, bonus_from=63, jokers=0), challenge(me, uncle, clock=Clock.LONG)
    link, _another = challenge(me, clock=Clock.LONG), challenge(me)
    return {
        "new-game-link": Scene("/?new", me, ("[value=link]", ".more-terms summary", "[data-preset*='63']")),
        "lobby-challenges": Scene("/", me),
        "inbox-challenges": Scene("/inbox/", me),
        "challenge-dialog": Scene(sister.get_absolute_url(), me, ("[data-action=challenge]",)),
        "challenge-new": Scene(f"{uncle.get_absolute_url()}challenge/", me),
        "challenge-received": Scene(received.get_absolute_url(), me),
        "challenge-sent": Scene(sent.get_absolute_url(), me),
        "challenge-link": Scene(link.get_absolute_url(), me),
        "challenge-link-opened": Scene(link.get_absolute_url()),
        "challenge-link-used": Scene(used.get_absolute_url()),
        "challenge-void": Scene(void.get_absolute_url(), me),
        "challenge-rematch": Scene(over.get_absolute_url(), me),
    }


def _of_the_coach(sessions, newcomer):
    pupil, peer = make_player("Tomás"), make_player()
    for number in range(12):
        habit = Habit.EARLY_JOKERS if number < 6 else None
        coach.against_a_bot(pupil, coach.with_habit(habit, coach.seed(number)), coach.seed(number))
    duel = coach.between_bots(pupil, peer, coach.GAMBLED, rated=False)
    coach.against_a_bot(peer, coach.with_habit(None, coach.seed(9)), coach.seed(9))
    coach.catch_up()
    Notice.objects.filter(player=pupil).update(read=True)
    practice = coach.practice(pupil, "roll", "score yatzy", "roll")
    sessions |= {each: _fresh_session(each) for each in (pupil, peer)}
    return {
        "progress": Scene("/training/", pupil),
        "progress-habits": Scene("/training/", pupil, ("#habit details summary", "#habit details + details summary")),
        "progress-none": Scene("/training/", newcomer),
        "training": Scene("/training/?habit=early_jokers", pupil),
        "training-verdict": Scene("/training/?habit=too_many", pupil, ("[data-action=roll]", "#verdict-title")),
        "review-with-a-gamble": Scene(f"/duels/{duel.pk}/replay/?round=2", pupil),
        "practice": Scene(practice.get_absolute_url(), pupil, ("#grade strong",)),
        "practice-why": Scene(practice.get_absolute_url(), pupil, ("button#ask-why",)),
        "practice-hint": Scene(practice.get_absolute_url(), pupil, ("button#ask-hint", "[data-hint]")),
        "lobby-newcomer": Scene("/", peer),
    }


def _of_one_device():
    client, names = Client(), ("Abuela Carmen", "Íñigo")
    over, curtain = local.played_out(client, *names), local.at_the_curtain(client, *names)
    second = local.passed(client, local.at_the_curtain(client, *names))
    pairs = client.cookies["pairs"].value
    return {
        "local": Scene("/local/"),
        "local-resume": Scene("/local/", pairs=pairs),
        "local-curtain": Scene(curtain.get_absolute_url(), pairs=pairs),
        "local-table": Scene(second.get_absolute_url(), pairs=pairs),
        "local-result": Scene(over.get_absolute_url(), pairs=pairs),
    }


def _of_tournaments(sessions, newcomer, moderator):
    """With players of their own, whose pairings would put a toast on every other scene."""
    names = "Carmen Andrés Bea Chema Dani Elena Fermín Gloria Héctor Inés Jorge Lola Mario Nuria Óscar"
    club = [make_player(name) for name in [*names.split(), "Pilar_de_la_Fuente_W"]]
    organiser = make_player("Rosa")
    over = tournaments.play_out(tournaments.started(club[:7], organiser=organiser, name="Copa de otoño"), in_full=True)
    running = tournaments.started(club, 5, organiser, "Noche de Yatzy en el Ateneo de Ruzafa", clock=Clock.LONG)
    first, second, third, fourth, *rest = tournaments.duels_in_play(tournaments.start(tournaments.play_round(running)))
    for number, duel in enumerate(rest):
        moves(moves(duel, duel.host, *PLAIN[: 5 + 6 * number]), duel.guest, *PLAIN[: 26 - 5 * number])
    tournaments.win(first, in_full=True), tournaments.win(fourth), play.leave(second, second.host_id)
    organising.set_removed(running.pk, organiser, fourth.guest_id, True)
    entries.pause(running.pk, fourth.host)
    tournaments.advanced(running)
    unstarted = tournaments.opened(club[1:10], 4, organiser, "Martes de club", blind=True)
    while backlog().exists():
        review_backlog()
    Notice.objects.filter(player__in=club).update(read=True)
    sessions |= {each: _fresh_session(each) for each in {organiser, club[1], first.host, second.host, third.host}}
    opened, in_play, ended = (each.get_absolute_url() for each in (unstarted, running, over))
    return {
        "tournaments": Scene("/tournaments/", club[1]),
        "tournament-new": Scene("/tournaments/new/", newcomer),
        "tournament-new-terms": Scene("/tournaments/new/", newcomer, (".optional summary",)),
        "tournament-open": Scene(opened, organiser),
        "tournament-to-join": Scene(opened, newcomer),
        "tournament-sign-up": Scene(f"{opened}join/"),
        "tournament-running": Scene(in_play, organiser),
        "tournament-to-play": Scene(in_play, third.host),
        "tournament-ending": Scene(in_play, organiser, ("#ask-to-end",)),
        "tournament-removing": Scene(in_play, organiser, (f"#remove-{third.guest_id}",)),
        "admin-ban-in-tournaments": Scene(f"/admin/accounts/user/{club[1].pk}/ban-{club[1].pk}/", moderator),
        "tournament-round": Scene(f"{in_play}rounds/1/"),
        "tournament-over": Scene(ended, club[1]),
        "tournament-table": Scene(third.get_absolute_url(), third.host),
        "tournament-result": Scene(first.get_absolute_url(), first.host),
        "tournament-forfeit": Scene(second.get_absolute_url(), second.host),
        "tournament-profile": Scene(over.entrants.filter(place=1).first().player.get_absolute_url()),
        "projector-open": Scene(f"{opened}projector/", organiser),
        "projector-running": Scene(f"{in_play}projector/", organiser),
        "projector-over": Scene(f"{ended}projector/"),
        "admin-tournament": Scene(f"/admin/tournaments/tournament/{running.pk}/", moderator),
    }


def _of_groups(sessions, newcomer, moderator):
    family = [make_player(name) for name in ("Abuela_Concha", "Paco", "Maribel", "Iker", "María_de_los_Ángeles")]
    admin = family[0]
    group, fresh = groups.founded(*family, name="Los García de Albacete"), groups.founded(admin, name="La oficina")
    groups.with_history(group, family, 20, 75, Random(1))
    daily.card(family[1], *PLAIN)
    champion = max(family, key=lambda each: len(months_won_by(each)))
    organise(group.pk, admin, "Copa de Reyes", 3, Terms())
    sessions[admin], page = _fresh_session(admin), group.get_absolute_url()
    return {
        "groups": Scene("/groups/", admin),
        "group-new": Scene("/groups/new/", newcomer),
        "group-founded": Scene(fresh.get_absolute_url(), admin),
        "group": Scene(page, admin),
        "group-profile": Scene(champion.get_absolute_url(), admin),
        "group-invitation": Scene(group.invitation_path),
        "group-members": Scene(f"{page}members/", admin),
        "group-rivalries": Scene(f"{page}members/{admin.pk}/", admin),
        "admin-group": Scene(f"/admin/groups/group/{group.pk}/", moderator),
    }


def show(visitor, scene, sessions):
    visitor.context.clear_cookies()
    if scene.viewer:
        visitor.context.add_cookies([{"name": "sessionid", "value": sessions[scene.viewer], "url": visitor.site.url}])
    if scene.pairs:
        visitor.context.add_cookies([{"name": "pairs", "value": scene.pairs, "url": visitor.site.url}])
    if scene.template:
        request = RequestFactory().get(scene.path)
        request.user = AnonymousUser()
        with translation.override(visitor.locale):
            html = render_to_string(scene.template, request=request)
        visitor.page.route(f"**{scene.path}", lambda route: route.fulfill(content_type="text/html", body=html))
        # The service worker would fetch the page itself, past that route, and get the site's page for a 404.
        devtools = visitor.context.new_cdp_session(visitor.page)
        devtools.send("Network.enable")
        devtools.send("Network.setBypassServiceWorker", {"bypass": True})
        assert visitor.page.goto(visitor.site.url + scene.path).ok
        devtools.detach()
    else:
        visitor.go(scene.path)
    for selector in scene.clicks:
        visitor.find(selector).first.click()
    visitor.page.wait_for_function("() => !document.querySelector('.htmx-request, #later:not([data-done])')")
    expect(visitor.find("[data-deadline]:empty")).to_have_count(0)
