"""What the end-to-end, stress and speed tests share."""
