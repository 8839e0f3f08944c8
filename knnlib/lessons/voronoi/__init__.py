WIDGETS = ["island", "lost_regions", "voronoi"]
