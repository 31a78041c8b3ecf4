"""From what a viewer may see to the fragments of their page."""
