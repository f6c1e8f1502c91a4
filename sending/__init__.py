"""What happens with nobody at the screen: the schedule, and what is sent to people."""
