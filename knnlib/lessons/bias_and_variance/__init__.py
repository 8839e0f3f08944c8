WIDGETS = ["bayes_limit", "bias_and_variance", "three_maps"]
