# Prints a made-up mitata report, the same one for the same variables:
#   run (seeds the noise), runtime, version, speed (of the runtime), and
#   slowed and by (one benchmark's name, and its factor).
# Each run has a runner of its own speed, as on shared CI, and each benchmark its own noise.

function uniform() {
    state = (state * 48271) % 2147483647
    return state / 2147483647
}

function noise(deviation) {
    return exp(deviation * sqrt(-2 * log(uniform())) * cos(6.283185307 * uniform()))
}

function print_benchmark(name, level,    i, j, held, sum, sample, list) {
    for (i = 1; i <= SAMPLES; i++) {
        held = level * noise(0.03)
        sum += held
        for (j = i; j > 1 && sample[j - 1] > held; j--)
            sample[j] = sample[j - 1]
        sample[j] = held
    }
    for (i = 1; i <= SAMPLES; i++)
        list = list sprintf("%s%.1f", i > 1 ? "," : "", sample[i])
    printf "{\"alias\":\"%s\",\"kind\":\"static\",\"runs\":[{\"name\":\"%s\",\"args\":{},", name, name
    printf "\"stats\":{\"avg\":%.1f,\"min\":%.1f,\"p50\":%.1f,\"max\":%.1f,\"samples\":[%s]}}]}",
        sum / SAMPLES, sample[1], sample[(SAMPLES + 1) / 2], sample[SAMPLES], list
}

BEGIN {
    SAMPLES = 41
    count = split("parse 182000 stringify 96000 validate 41000 diff 1250000 clone 7300 hash 880", suite)
    state = (run * 2654435761) % 2147483647
    runner = noise(0.05)
    state = (state + 7919 * length(runtime)) % 2147483647

    printf "{\"context\":{\"now\":%d000,\"runtime\":\"%s\",\"version\":\"%s\",", now, runtime, version
    printf "\"arch\":\"x64-linux\",\"cpu\":{\"name\":\"made-up CPU\"}},\"benchmarks\":["
    for (b = 1; b < count; b += 2) {
        level = suite[b + 1] * speed ^ (b % 3) * runner * noise(0.01)
        if (suite[b] == "diff" && run >= 18)
            level *= 0.7
        printf "%s", (b > 1 ? "," : "")
        print_benchmark(suite[b], level * (suite[b] == slowed ? by : 1))
    }
    print "]}"
}
