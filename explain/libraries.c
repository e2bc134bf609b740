#include "explain/libraries.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "explain/symbols.h"

static const char system_folders[] = "/lib/ /lib32/ /lib64/ /usr/lib/ /usr/lib32/ /usr/lib64/ "
                                     "/System/ /opt/homebrew/ [ linux-vdso";

static const char runtime_modules[] =
    "libc. libc- libm. libm- ld-linux ld-musl ld-2 libpthread libdl. librt. libstdc++ libc++ "
    "libgcc_s libgomp libjemalloc libtcmalloc libmimalloc libssl libcrypto libz. libsystem_ "
    "libjvm libjava libjli libpython python3 python2 libruby libnode libv8 libcoreclr libclrjit "
    "libbenchmark. libstd- System. Microsoft. BenchmarkDotNet ntdll kernel32 ucrtbase vmlinux";

/* Found anywhere in a file's path, to which a leading "/" is added. */
static const char library_paths[] =
    "/usr/include/ /usr/local/include/ /usr/lib/ /usr/lib64/ /include/c++/ /sysdeps/ /glibc- "
    "/vendor/ /third_party/ /third-party/ /thirdparty/ /_deps/ /vcpkg_installed/ /.conan "
    "/usr/local/go/ /pkg/mod/ /hostedtoolcache/ /_testmain.go @v0. @v1. @v2. @v3. @v4. @v5. "
    "/rustc/ /.cargo/registry/ /.cargo/git/ /cargo/registry/ /.rustup/ /library/core/src/ "
    "/library/std/src/ /library/alloc/src/ /node_modules/ /node: /site-packages/ /dist-packages/ "
    "/lib/python /<frozen /<built-in /lib/ruby/ /gems/ /_/src/libraries/";

/* Where perf prints no folder, the headers that C and C++ inline into their callers. */
static const char library_headers[] =
    "stl_ basic_string. char_traits. new_allocator. alloc_traits. allocator.h hashtable.h "
    "hashtable_policy.h unordered_map.h unordered_set.h vector.tcc predefined_ops.h shared_ptr "
    "unique_ptr.h std_function.h std_mutex.h invoke.h atomic_base.h gthr- string_fortified.h "
    "stdio2.h stdlib-bsearch.h";

static const char library_namespaces[] =
    /* C++ and Rust */
    "std:: boost:: absl:: folly:: fmt:: benchmark:: Catch:: testing:: tcmalloc:: core:: "
    "alloc:: hashbrown:: test::bench test::run criterion:: divan:: tokio:: rayon:: rayon_core:: "
    "serde:: serde_json:: regex:: regex_automata:: parking_lot:: "
    /* The JVM, with dots or slashes */
    "java. javax. jdk. sun. com.sun. scala. kotlin. kotlinx. clojure. groovy. org.openjdk. "
    "org.junit. org.apache. org.springframework. org.slf4j. com.google. com.fasterxml. io.netty. "
    "JVM_ Java_java_ JavaCalls:: JavaThread:: OptoRuntime:: SharedRuntime:: CompileBroker:: "
    "jni_ jbyte_ jshort_ jint_ jlong_ "
    /* .NET */
    "System. Microsoft. BenchmarkDotNet. Newtonsoft. Interop. Interop+ JIT_ WKS:: SVR:: "
    /* Node and Python */
    "v8:: node:: uv_ Builtins_ Builtin: BytecodeHandler: Stub: RegExp: PyEval_ PyObject_ "
    "PyDict_ PyList_ PyUnicode_ PyRun_ Py_ pymain_ "
    /* The C library */
    "pthread_ _int_ _dl_ msort_ je_ tc_ mi_";

/* Frames that profilers add, which stand for no function. */
static const char pseudo_frames[] =
    "(root) (program) (idle) (garbage (Non-Activities) Threads CPU_TIME UNMANAGED_CODE_TIME "
    "Process64 Process32 Interpreter call_stub itable vtable";

static const char go_packages[] =
    "archive bufio bytes cmp compress container context crypto database debug encoding errors "
    "expvar flag fmt go hash html image index internal io iter log maps math mime net os path "
    "reflect regexp runtime slices sort strconv strings sync syscall testing text time type: "
    "unicode unique vendor weak";

static const char python_modules[] =
    "_pytest _weakrefset abc argparse ast asyncio base64 bisect codecs collections concurrent "
    "contextlib copy csv ctypes dataclasses datetime decimal email encodings enum fractions "
    "functools gzip hashlib heapq http importlib inspect json logging multiprocessing numpy os "
    "pandas pathlib pickle pluggy posixpath pytest pytest_benchmark queue random re runpy "
    "selectors shutil socket sqlite3 sre_compile sre_parse ssl statistics subprocess threading "
    "timeit typing unittest urllib uuid xml zipfile";

static const char sealed_functions[] =
    "malloc calloc realloc free cfree memalign posix_memalign aligned_alloc memcpy memmove memset "
    "memcmp memchr memmem strlen strnlen strcmp strncmp strcasecmp strcpy strncpy strcat strncat "
    "strchr strrchr strstr strspn strcspn strtok strdup strndup strtod strtol strtoul strtoll "
    "atoi atof printf fprintf sprintf snprintf vfprintf vsnprintf vsprintf sscanf fscanf fopen "
    "fclose fread fwrite fflush fgets fputs getline regcomp regexec localtime localtime_r mktime "
    "strftime getenv usleep nanosleep clock_gettime gettimeofday mmap munmap madvise mprotect brk "
    "sbrk futex syscall ioctl fsync fdatasync epoll_wait sched_yield getpid getppid aeshashbody "
    "memeqbody cmpbody indexbytebody gcWriteBarrier";

static const char kernel_entries[] =
    "entry_SYSCALL do_syscall_ asm_exc_ asm_sysvec_ asm_common_interrupt el0t_64_ ret_from_fork "
    "system_call_fastpath page_fault";

/* A project may well have a function of such a name, so these count only where no file is known. */
static const char common_functions[] =
    "read write pread pread64 pwrite pwrite64 open open64 close stat fstat lseek send recv sendto "
    "recvfrom poll select sleep puts qsort qsort_r bsearch rand random pow exp log log2 sin cos "
    "tan sqrt fmod exit";

static bool is_in(const char *list, const char *word)
{
    return words_include(list, word, strlen(word));
}

bool is_entry_point(const char *function)
{
    return is_in("_start start_thread clone clone3 __clone __clone3 thread_start", function) ||
           text_starts_with(function, "__libc_start");
}

bool is_runtime_worker(const char *function)
{
    return is_in("runtime.gcBgMarkWorker runtime.bgsweep runtime.bgscavenge runtime.schedule",
                 function);
}

/* A project's own program may be installed too, but then its frames have their files. */
static bool module_is_library(const struct frame *frame)
{
    const char *module = frame->module;
    const char *name = path_base_name(module);

    if (!frame->file && (words_include_prefix_of("/usr/bin/ /bin/ /usr/libexec/", module) ||
                         is_in("node java dotnet", name)))
        return true;
    return words_include_prefix_of(system_folders, module) ||
           words_include_prefix_of(runtime_modules, name) || strstr(module, "/site-packages/");
}

static bool file_is_library(struct arena *scratch, const char *file)
{
    char *path = arena_printf(scratch, "/%s", file);

    for (char *at = strchr(path, '\\'); at; at = strchr(at, '\\'))
        *at = '/';
    if (words_include_part_of(library_paths, path))
        return true;
    /* py-spy prints paths from the folder that the module was imported from. */
    if (text_ends_with(file, ".py"))
        return words_include(python_modules, file, strcspn(file, "/."));
    return words_include_prefix_of(library_headers, file) &&
           (text_ends_with(file, ".h") || text_ends_with(file, ".tcc"));
}

/* Go names a function "import/path.Name", and only the standard library's path has no domain. */
static bool is_go_library(const struct frame *frame, const char *name)
{
    size_t first = strcspn(name, "/.");
    size_t path = strcspn(name, ".");

    if (frame->file && !text_ends_with(frame->file, ".go") && !text_ends_with(frame->file, ".s"))
        return false;
    if (!name[path] || !words_include(go_packages, name, first))
        return false;
    /* Java has "io/acme/App.run" and "net.acme.App.run"; Go has "go.acme.org/app.Run". */
    for (size_t i = 0; i < path; i++)
        if (isupper((unsigned char)name[i]))
            return false;
    if (strchr(name + path, '/'))
        return false;

    const char *second = name + path + 1;
    const char *third = strchr(second, '.');

    return frame->file || !words_include("io net", name, path) ||
           !islower((unsigned char)*second) || !third || !strchr(third + 1, '.');
}

/* C reserves names that start with "__" or with "_" and a capital. Scripts use both freely. */
static bool is_reserved_name(const struct frame *frame, const char *name)
{
    if (name[0] != '_' || text_ends_with(name, "__") || text_starts_with(name, "__main__") ||
        (frame->file && words_include_part_of(".py .js .ts .rb .php", path_base_name(frame->file))))
        return false;
    return name[1] == '_' ||
           (isupper((unsigned char)name[1]) && name[1] != 'Z' && name[1] != 'R') ||
           words_include_prefix_of("_ZNSt _ZNKSt _ZSt _Znw _Zdl _ZN4core _ZN3std _ZN5alloc", name);
}

static bool name_is_library(struct arena *scratch, const struct frame *frame, const char *name)
{
    char *dotted = arena_strdup(scratch, name);
    const char *function = frame->function;

    for (char *at = strchr(dotted, '/'); at; at = strchr(at, '/'))
        *at = '.';
    return symbol_is_unresolved(function) || is_entry_point(name) ||
           words_include(pseudo_frames, function, strcspn(function, " ")) ||
           text_starts_with(function, "Thread (") || text_ends_with(function, "@plt") ||
           text_starts_with(function, "operator new") ||
           text_starts_with(function, "operator delete") || strstr(function, "_jmhTest") ||
           words_include_prefix_of(library_namespaces, dotted) || is_reserved_name(frame, name) ||
           is_go_library(frame, name) || (!frame->file && is_in(common_functions, name));
}

/* In a file of another language, "free" is the project's own method and not the C library's. */
static bool is_sealed(const struct frame *frame, const char *name)
{
    if (frame->file && !text_ends_with(frame->file, ".c") && !text_ends_with(frame->file, ".S") &&
        !text_ends_with(frame->file, ".s"))
        return false;
    return words_include(sealed_functions, name, strcspn(name, "@")) ||
           words_include_prefix_of(kernel_entries, name) ||
           words_include_prefix_of("__GI___libc_malloc __libc_malloc __GI___libc_free _IO_ "
                                   "__vfprintf __vsnprintf",
                                   name);
}

enum origin known_origin(struct arena *scratch, const struct frame *frame)
{
    const char *name = symbol_bare(scratch, frame->function);

    if (is_sealed(frame, name))
        return ORIGIN_SEALED;
    if ((frame->module && module_is_library(frame)) ||
        (frame->file && file_is_library(scratch, frame->file)) ||
        name_is_library(scratch, frame, name))
        return ORIGIN_LIBRARY;
    return ORIGIN_OWN;
}
