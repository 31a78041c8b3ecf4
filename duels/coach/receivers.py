from accounts.signals import visitor_logged_in
from duels.coach.services import starting_strength, studies
from duels.signals import annulment_changed, card_finished, duel_ended, review_ready

review_ready.connect(studies.study_reviewed)
card_finished.connect(starting_strength.queue_card)
duel_ended.connect(starting_strength.handle_duel_end)
annulment_changed.connect(starting_strength.follow_annulment)
visitor_logged_in.connect(starting_strength.count_visitors_cards)
