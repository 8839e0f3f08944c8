WIDGETS = ["two_searches", "few_examples"]
