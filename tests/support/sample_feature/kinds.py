from duels.kinds import DiceAccess, Kind


class Sealed(Kind):
    def dice_access(self, duel, viewer_id):
        return DiceAccess.SEED if viewer_id == duel.host_id else DiceAccess.NONE


SEALED = Sealed("sealed", is_listed=False, is_rated=False, is_counted=False)
