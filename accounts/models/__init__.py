from accounts.models.moderation import Measure, Report, Suspicion
from accounts.models.notices import Notice, NoticeKind
from accounts.models.outbox import Delivery
from accounts.models.players import NEW_MU, NEW_SIGMA, Block, Rating, RatingChange, User
from accounts.models.site_key import SiteKey

__all__ = ["NEW_MU", "NEW_SIGMA", "Block", "Delivery", "Measure", "Notice", "NoticeKind", "Rating", "RatingChange"]
__all__ += ["Report", "SiteKey", "Suspicion", "User"]
