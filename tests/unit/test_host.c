#include "ci/host.h"
#include "tests/unit/support/unit.h"

static void a_harness_and_the_kernel_name_a_cpu_alike(void **state)
{
    static const char *const cases[][3] = {
        { "AMD EPYC 7763 64-Core Processor   ", "AMD EPYC 7763 2.45GHz", "amd-epyc-7763" },
        { "AMD EPYC", "AMD EPYC 2.45GHz", "amd-epyc" },
        { "AMD Ryzen 7 5800H with Radeon Graphics", "AMD Ryzen 7 5800H", "amd-ryzen-7-5800h" },
        { "AMD Ryzen 5 1600 Six-Core Processor", "AMD Ryzen 5 1600", "amd-ryzen-5-1600" },
        { "Intel(R) Xeon(R) Platinum 8370C CPU @ 2.80GHz",
          "Intel Xeon Platinum 8370C CPU 2.80GHz (Max: 3.49GHz)", "intel-xeon-platinum-8370c" },
        { "Intel(R) Core(TM) i7-7820HQ CPU @ 2.90GHz",
          "Intel Core i7-7820HQ CPU 2.90GHz (Kaby Lake)", "intel-core-i7-7820hq" },
        { "Intel(R) Xeon(R) CPU E5-2673 v4 @ 2.30GHz", "Intel Xeon CPU E5-2673 v4 2.30GHz",
          "intel-xeon-e5-2673-v4" },
        { "Intel(R) Xeon(R) CPU @ 2.20GHz", "Intel Xeon CPU 2.20GHz", "intel-xeon-2-20ghz" },
        { "Intel Xeon Processor (Skylake, IBRS)", "Intel Xeon Processor (Skylake)",
          "intel-xeon-skylake" },
        { "Apple M1 (Virtual)", "Apple M1", "apple-m1" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(host_cpu_class(*state, cases[i][0]), cases[i][2]);
        assert_string_equal(host_cpu_class(*state, cases[i][1]), cases[i][2]);
    }
    assert_null(host_cpu_class(*state, "Unknown processor"));
    assert_null(host_cpu_class(*state, NULL));
}

static void systems_and_architectures_have_one_spelling(void **state)
{
    static const char *const cases[][3] = {
        { "Linux", "x86_64", "linux-x64" },
        { "Ubuntu 24.04.3 LTS (Noble Numbat)", "X64", "linux-x64" },
        { "linux", "amd64", "linux-x64" },
        { "Microsoft Windows NT 6.2.9200.0", "64-bit", "windows-x64" },
        { "win32", "X86", "windows-ia32" },
        { "macOS Catalina 10.15.4 (19E287) [Darwin 19.4.0]", "aarch64", "darwin-arm64" },
        { "Red Hat Enterprise 9", "armv7l", "linux-arm" },
        { "x86_64-pc-windows-msvc", "x86_64-pc-windows-msvc", "windows-x64" },
        { "openSUSE Leap", "ppc64le", "linux-ppc64" },
        { "Plan9", "riscv64", "plan9-riscv64" },
        { NULL, NULL, "unknown" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct host host = { .os_type = cases[i][0], .os_arch = cases[i][1] };

        host_settle(*state, &host);
        assert_string_equal(host.label, cases[i][2]);
        assert_null(host.runner_label);
    }
}

static void a_hosted_runner_has_a_wider_label_unless_the_user_chose_one(void **state)
{
    struct host hosted = { .cpu_model = "AMD EPYC 7763 64-Core Processor",
                           .cpu_logical_cores = 4,
                           .runner_os = "Linux",
                           .runner_arch = "X64",
                           .github_image_os = "ubuntu24" };
    struct host named = hosted;

    named.label = "box";
    host_settle(*state, &hosted);
    host_settle(*state, &named);
    assert_string_equal(hosted.label, "linux-x64-amd-epyc-7763-4c");
    assert_string_equal(hosted.runner_label, "github-linux-x64-4c");
    assert_string_equal(named.label, "box");
    assert_null(named.runner_label);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_harness_and_the_kernel_name_a_cpu_alike),
        ARENA_TEST(systems_and_architectures_have_one_spelling),
        ARENA_TEST(a_hosted_runner_has_a_wider_label_unless_the_user_chose_one),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
