"""What a moderator can do. The terminal and the review page are both thin fronts over this."""
