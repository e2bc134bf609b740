"""Made-up BenchmarkDotNet reports, in the shape that version 0.15 writes."""
import statistics

HOST = {
    "BenchmarkDotNetCaption": "BenchmarkDotNet", "BenchmarkDotNetVersion": "0.15.8",
    "OsVersion": "Windows 11 (10.0.26100.1)", "ProcessorName": "Example CPU 3000",
    "PhysicalProcessorCount": 1, "PhysicalCoreCount": 4, "LogicalCoreCount": 8,
    "RuntimeVersion": ".NET 8.0.11 (8.0.11, 8.0.1124.51707)", "Architecture": "X64",
    "HasAttachedDebugger": False, "HasRyuJit": True, "Configuration": "RELEASE",
}
OPERATIONS = 1024


def measurements(mode, stage, launches, overhead=0):
    return [{"IterationMode": mode, "IterationStage": stage, "LaunchIndex": launch,
             "IterationIndex": index, "Operations": OPERATIONS * launch,
             "Nanoseconds": (sample + overhead) * OPERATIONS * launch}
            for launch, samples in enumerate(launches, 1)
            for index, sample in enumerate(samples, 1)]


def summary(samples):
    return {"OriginalValues": samples, "N": len(samples), "Min": min(samples),
            "Median": statistics.median(samples), "Mean": statistics.fmean(samples),
            "Max": max(samples), "Skewness": "",
            "StandardDeviation": statistics.stdev(samples) if len(samples) > 1 else 0,
            "ConfidenceInterval": {"Level": 12, "Margin": 2.5},
            "Percentiles": {"P0": min(samples), "P95": max(samples)}}


def benchmark(method="Parse", launches=((10.0, 12.0, 17.0),), job="DefaultJob", title=None,
              **parameters):
    """With no launches it has failed."""
    samples = [sample for launch in launches for sample in launch]
    shown = ", ".join(f"{key}={value}" for key, value in parameters.items())
    arguments = ", ".join(f'{key}: "{value}"' if isinstance(value, str) else f"{key}: {value}"
                          for key, value in parameters.items())
    title = title or method
    return {
        "DisplayInfo": f"Text.{title}: {job}" + (f" [{shown}]" if shown else ""),
        "Namespace": "Shop", "Type": "Text", "Method": method, "MethodTitle": title,
        "Parameters": "&".join(f"{key}={value}" for key, value in parameters.items()),
        "FullName": f"Shop.Text.{method}" + (f"({arguments})" if arguments else ""),
        "Statistics": summary(samples) if samples else None,
        "Memory": {"Gen0Collections": 3 if samples else 0, "Gen1Collections": 0,
                   "Gen2Collections": 0, "TotalOperations": 2000 if samples else 0,
                   "BytesAllocatedPerOperation": 96 if samples else 0},
        "Measurements": (measurements("Workload", "Warmup", launches, 9)
                         + measurements("Overhead", "Actual", launches)
                         + measurements("Workload", "Actual", launches, 2)
                         + measurements("Workload", "Result", launches)),
    }


def report(*benchmarks, **host):
    return {"Title": "Shop.Text-20250102-030405", "HostEnvironmentInfo": {**HOST, **host},
            "Benchmarks": list(benchmarks)}


def brief(full):
    return {**full, "Benchmarks": [
        {key: value for key, value in entry.items() if key not in ("Measurements", "Metrics")}
        for entry in full["Benchmarks"]]}


def table(heading, *rows):
    """A Markdown export. Cells are separated by " | "."""
    rule = " | ".join("---" for _ in heading.split("|"))
    return ("BenchmarkDotNet v0.13.1, Ubuntu 24.04\n  [Host] : .NET 8.0.0 (8.0.23.53103), X64\n\n"
            + "".join(f"| {line} |\n" for line in (heading, rule, *rows)))
