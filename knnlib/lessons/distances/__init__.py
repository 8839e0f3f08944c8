WIDGETS = ["minkowski_ball", "nearest_point"]
