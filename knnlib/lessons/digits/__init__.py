WIDGETS = ["digit_neighbours", "draw_digit"]
