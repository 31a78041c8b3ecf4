"""What the checks for cheating cost, and a ban that annuls a cheat's wins."""

from tests.support.server import in_a_shell, manage, own_site

WINS = (30, 300)
_SCRIPT = """
import json, time
from statistics import median
from django.utils import timezone
from duels.reviews.cards import review_of_card
from duels.selectors.duels import load
from lobby.moderation import measures
from lobby.moderation.cheating import checks, refunds
from lobby.moderation.group import appoint

def milliseconds(work):
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000

cheat, moderator = User.objects.filter(is_bot=False).order_by("pk")[2], User.objects.create_user("Bench")
appoint(moderator)
wins = list(cheat.results.filter(outcome="win", duel__rated=True, counts=True).order_by("-ended_at")[:%d])
cheat.results.update(ended_at=timezone.now() - 2 * refunds.REACHES_BACK)
cheat.results.filter(pk__in=[win.pk for win in wins]).update(ended_at=timezone.now())
duel = load(wins[0].duel_id)
review = median(milliseconds(lambda: [review_of_card(duel, pk) for pk in duel.player_ids]) for _ in range(21))
check = median(milliseconds(lambda: checks.check_opponents(*duel.player_ids)) for _ in range(21))
steps = [milliseconds(lambda: measures.ban(moderator, "Solver", cheat, True))]
while Refund.objects.filter(is_due=True).exists():
    steps.append(milliseconds(refunds.make_due_refunds))
print(json.dumps([len(wins), cheat.results.count(), review, check, steps]))
"""


def compare(folder):
    for wanted in WINS:
        env = own_site(folder / str(wanted))
        assert manage("demo", "--duels", wanted * 50, "--players", 30, **env).returncode == 0
        wins, history, review, check, steps = in_a_shell(_SCRIPT % wanted, env)
        yield f"checks, {history} duels", f"{check:.1f} ms = {check / review:.2f} times the duel's review"
        yield f"ban, {wins} wins", f"{len(steps)} steps of up to {max(steps):.0f} ms, {sum(steps) / wins:.1f} ms a win"
