WIDGETS = ["minkowski_ball", "nearest_point", "two_metrics"]
