WIDGETS = ["bayes_limit", "bias_and_variance", "mystery_map", "mystery_row", "three_maps"]
