from accounts.features import Slot, When
from accounts.live.chores import Chore
from accounts.live.consumer import SocketRoute
from accounts.live.database import reviews, slow_chores
from accounts.player_data import PlayerData
from accounts.visitors import visitor_logged_in
from duels.coach import notices, practice, selectors, start, studies
from duels.coach.consumers import TrainingConsumer
from duels.coach.models import Puzzle, Study, Trial
from duels.services.changes import card_finished, duel_ended
from duels.services.reviews import card_reviewed
from duels.services.rulings import annulment_changed

WIRING = [
    SocketRoute("ws/training/<int:puzzle_id>/<int:tries>/", TrainingConsumer),
    practice.COACHED,
    notices.STARTING_STRENGTH,
    notices.CARD_NOT_COUNTED,
    Chore(start.catch_up, 1, slow_chores),
    Chore(studies.catch_up, 1, reviews),
    When(card_reviewed, studies.study_reviewed),
    When(card_finished, start.note_the_card),
    When(duel_ended, start.note_the_end),
    When(annulment_changed, start.follow_annulment),
    When(visitor_logged_in, start.count_visitors_cards),
    PlayerData(Study, "habits", selectors.export_studies, lambda player: Study.objects.filter(player=player).delete()),
    PlayerData(
        Puzzle, "training", selectors.export_puzzles, lambda player: Puzzle.objects.filter(player=player).delete()
    ),
    PlayerData(Trial, neither_because="It only marks a duel. What came of it is in the ledger."),
    Slot("site.links", "coach/slots/link.html"),
    Slot("review.why", "coach/slots/why.html"),
    Slot("review.buttons", "coach/slots/drill.html"),
    Slot("review.foot", "coach/slots/after_review.html"),
    Slot("table.strip", "coach/slots/panel.html"),
    Slot("table.dialogs", "coach/slots/why_dialog.html"),
    Slot("profile.figures", "coach/slots/profile.html"),
    Slot("rules.sections", "coach/slots/rules.html"),
]
