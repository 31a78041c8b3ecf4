"""Reads duels. `viewing` decides what each viewer may see of one."""
