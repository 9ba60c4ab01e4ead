"""What an admin looks after: the first run, people, models, the policy and settings."""
