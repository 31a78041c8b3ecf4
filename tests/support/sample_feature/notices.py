from duels.notices import AboutADuel

OVER = AboutADuel("sample_over", "%(results)s results with %(actor)s.")
