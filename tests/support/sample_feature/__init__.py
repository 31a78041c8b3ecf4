"""An app with one of each thing that the site finds by the name of its module."""
