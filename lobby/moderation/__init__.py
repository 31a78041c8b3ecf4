"""Reports, the measures that moderators take, and the admin in which they work. They reach into every app."""
