"""What `duelo install` writes to take a Debian machine to a public site. The files' texts are in docs/deploy."""
