"""Where real frameworks disagree: their recorded answers, `compare` and `identify`."""
