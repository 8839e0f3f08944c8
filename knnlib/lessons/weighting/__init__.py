WIDGETS = ["weighted_maps", "weighted_vote"]
