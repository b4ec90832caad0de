"""Image ops: resizing, sampling, colour, boxes and codecs."""
