"""Cards, reports, figures, the leaderboard and publishing, all made from stored records."""
