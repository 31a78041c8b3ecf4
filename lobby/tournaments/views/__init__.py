"""The tournaments' pages, buttons and exports."""
