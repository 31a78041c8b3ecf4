from typing import Any

from django.dispatch import receiver

from accounts.players.visitors import HandOver
from accounts.signals import visitor_logged_in
from duels.coach.services import starting_strength, studies
from duels.models import Duel, Seat
from duels.reviews.cards import ReviewedCard
from duels.signals import annulment_changed, card_finished, cards_reviewed, duel_ended


@receiver(cards_reviewed)
def study_the_cards(cards: list[ReviewedCard], **kwargs: Any) -> None:
    for card in cards:
        studies.study_reviewed(card)


@receiver(card_finished)
def queue_a_starting_card(seat: Seat, **kwargs: Any) -> None:
    starting_strength.queue_card(seat)


@receiver(duel_ended)
def mark_starting_cards_as_due(duel: Duel, **kwargs: Any) -> None:
    starting_strength.handle_duel_end(duel)


@receiver(annulment_changed)
def correct_starting_strengths(duel: Duel, **kwargs: Any) -> None:
    starting_strength.follow_annulment(duel)


@receiver(visitor_logged_in)
def count_the_visitors_cards(hand_over: HandOver, **kwargs: Any) -> None:
    starting_strength.count_visitors_cards(hand_over)
