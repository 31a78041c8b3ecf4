"""Two people who play on one device, one after the other. See docs/playing/one-device.md."""
