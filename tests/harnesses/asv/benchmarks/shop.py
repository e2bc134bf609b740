class Text:
    params = ([8, 64], ["a", "b"])
    param_names = ["count", "letter"]
    repeat, rounds, number, warmup_time = 3, 1, 100, 0

    def setup(self, count, letter):
        if (count, letter) == (64, "a"):
            raise NotImplementedError

    def time_join(self, count, letter):
        assert (count, letter) != (64, "b")
        ",".join([letter] * count)


def peakmem_list():
    return [0] * 1000


def track_rows():
    return 42


track_rows.unit = "rows/s"
