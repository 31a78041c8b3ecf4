"""The rules on who may open a table, sit down at one, or invite whom."""
