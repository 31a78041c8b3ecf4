"""Everything that brings two players to a table."""
