"""Everything that writes a duel. Each change goes check, rules, save, notify."""
