"""What every workflow stands on."""
