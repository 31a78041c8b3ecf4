"""Reports, the checks for cheating, the measures that moderators take, and the admin in which they work."""
