package demo;

import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.*;

@State(Scope.Benchmark)
@Fork(2)
@Warmup(iterations = 1, time = 20, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 20, timeUnit = TimeUnit.MILLISECONDS)
public class Sums {
    @Param("100") int size;
    @Param("int") String kind;

    @Benchmark @BenchmarkMode(Mode.AverageTime) @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public int sum() {
        return IntStream.range(0, size).sum();
    }

    @Benchmark @Threads(4) @OutputTimeUnit(TimeUnit.MILLISECONDS)
    public int shared() {
        return sum();
    }

    @Benchmark @BenchmarkMode(Mode.SampleTime) @OutputTimeUnit(TimeUnit.MILLISECONDS) @Fork(1)
    public void pause() throws InterruptedException {
        Thread.sleep(5);
    }
}
