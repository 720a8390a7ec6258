"""The one tree search that every searching planner runs, whatever the goal."""
