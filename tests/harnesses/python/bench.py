import pyperf

runner = pyperf.Runner(processes=2, values=3, min_time=0.005)
runner.timeit("join", "','.join(words)", "words = ['a'] * 100")
runner.timeit("sum", "sum(range(100))")
