WIDGETS = ["choose_k", "held_out", "lucky_peak"]
