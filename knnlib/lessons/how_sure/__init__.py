WIDGETS = ["calibration", "threshold_map", "error_costs", "rare_class"]
