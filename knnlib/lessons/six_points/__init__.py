WIDGETS = ["six_points"]
