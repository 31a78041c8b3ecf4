"""The pages that a public site needs: privacy, terms, fair play and contact."""
