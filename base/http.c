#include "base/http.h"

#include <string.h>
#include <strings.h>

#include <curl/curl.h>

#include "base/buf.h"
#include "base/version.h"

enum { CONNECT_SECONDS = 10, DEFAULT_SECONDS = 30 };

static size_t collect(char *bytes, size_t size, size_t count, void *target)
{
    struct buf *content = target;

    if (content->length > FILE_SIZE_LIMIT)
        return 0;
    buf_add_bytes(content, bytes, size * count);
    return size * count;
}

const char *http_origin(struct arena *arena, const char *url)
{
    static const CURLUPart wanted[] = { CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT };
    char *parts[COUNT_OF(wanted)] = { 0 };
    const char *origin = NULL;
    CURLU *parsed = curl_url();

    if (parsed && curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK)
        for (size_t i = 0; i < COUNT_OF(wanted); i++)
            curl_url_get(parsed, wanted[i], &parts[i], 0);
    if (parts[0] && parts[1])
        origin = arena_printf(arena, "%s://%s%s%s", parts[0], parts[1], parts[2] ? ":" : "",
                              text_or(parts[2], ""));
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        curl_free(parts[i]);
    curl_url_cleanup(parsed);
    return origin;
}

static struct curl_slist *header_list(const struct http_request *request)
{
    /* An empty Expect saves the wait for "100 Continue" before a large body. */
    struct curl_slist *list = curl_slist_append(NULL, "Expect:");

    if (request->body)
        list = curl_slist_append(list, "Content-Type: application/json");
    for (size_t i = 0; i < request->headers.count; i++)
        list = curl_slist_append(list, request->headers.items[i]);
    return list;
}

static CURLcode exchange(const struct http_request *request, struct buf *headers, struct buf *body,
                         long *status)
{
    double seconds = request->timeout_seconds > 0 ? request->timeout_seconds : DEFAULT_SECONDS;
    CURL *curl = curl_easy_init();

    if (!curl)
        return CURLE_FAILED_INIT;

    struct curl_slist *list = header_list(request);

    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "benchgate/" BENCHGATE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)(seconds * 1000));
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    if (request->body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);

    CURLcode code = curl_easy_perform(curl);

    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_slist_free_all(list);
    curl_easy_cleanup(curl);
    return code;
}

/* What is wrong with this machine's set-up, or with the address, does not pass by waiting. */
static bool refuse_exchange(CURLcode code, const char *origin, struct error *err)
{
    bool is_distrust = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
    bool is_lasting = is_distrust || code == CURLE_SSL_CERTPROBLEM || code == CURLE_SSL_CIPHER ||
                      code == CURLE_URL_MALFORMAT || code == CURLE_UNSUPPORTED_PROTOCOL;

    error_record(err, is_lasting ? ERROR_SERVICE : ERROR_OUTAGE, "could not reach %s: %s", origin,
                 curl_easy_strerror(code));
    if (is_distrust)
        error_advise(err, "install the package ca-certificates, and add the server's authority to "
                          "it if that is a private one");
    return false;
}

bool http_send(struct arena *arena, const struct http_request *request,
               struct http_response *response, struct error *err)
{
    const char *origin = http_origin(arena, request->url);
    struct buf headers = { 0 };
    struct buf body = { 0 };

    *response = (struct http_response){ 0 };
    if (!text_starts_with(origin, "https://") && !text_starts_with(origin, "http://"))
        return error_set(err, ERROR_CONFIG, "the address is not a valid http or https URL");
    for (size_t i = 0; i < request->headers.count; i++)
        if (strpbrk(request->headers.items[i], "\r\n"))
            return error_set(err, ERROR_CONFIG, "the key or token for %s has a line break", origin);

    CURLcode code = exchange(request, &headers, &body, &response->status);
    struct strings lines = text_split(arena, buf_finish(&headers, arena), '\n');

    for (size_t i = 0; i < lines.count; i++)
        strings_add(arena, &response->headers, text_trim(arena, lines.items[i]));
    response->body.size = body.length;
    response->body.data = buf_finish(&body, arena);
    return code == CURLE_OK || refuse_exchange(code, origin, err);
}

const char *http_header(const struct http_response *response, const char *name)
{
    size_t length = strlen(name);

    for (size_t i = 0; i < response->headers.count; i++) {
        const char *line = response->headers.items[i];

        if (strncasecmp(line, name, length) == 0 && line[length] == ':')
            return line + length + 1 + strspn(line + length + 1, " \t");
    }
    return NULL;
}
